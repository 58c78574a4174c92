import { Elapsed } from "@/components/fleet/elapsed";
import { findingPath } from "@/components/paths";
import { Disclosure, Part } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { shortObject, splitObject } from "@/components/ui/text";
import { count } from "@/lib/api/words";
import { MachineTiles } from "./machine-tiles";
import { RolloutOrigin } from "./rollout-lines";
import type { WaveRow } from "./rollouts-url";
import { UpgradeChecks, WorkloadAge } from "./upgrade-readiness";

/** What a row unfolds into. */
export function WaveDetails({ row }: { row: WaveRow }) {
  const { managementCluster, details, reason, finding, startedAt, startedBy, estimate, workloadReadAt } = row;
  const passed = details?.checks?.filter(({ result }) => result === "passed") ?? [];
  return (
    <div className="flex flex-col gap-3 border-t border-line bg-page p-4 wrap-anywhere">
      {finding && (
        <TextLink href={findingPath(row, finding)} className="w-fit">
          {reason}
        </TextLink>
      )}
      {details?.checks && (
        <Part title="Checks" beside={<WorkloadAge managementCluster={managementCluster} readAt={workloadReadAt} />}>
          {row.checks?.[0] && <UpgradeChecks id={row} label={`What ${row.name} does not pass`} checks={row.checks} />}
          <Disclosure summary={`${count(passed.length, "check")} passed`}>
            <UpgradeChecks id={row} label={`What ${row.name} passes`} checks={passed} />
          </Disclosure>
        </Part>
      )}
      <Part title="Groups">
        {!details && <p className="text-muted">Loading…</p>}
        <ul className="flex flex-col gap-1.5">
          {details?.groups.map((group) => (
            <GroupLine key={group.object} group={group} isStale={row.isUnknown} />
          ))}
        </ul>
      </Part>
      {startedAt && (
        <p className="text-xs text-muted">
          Started <Elapsed since={startedAt} managementCluster={managementCluster} /> ago
          {startedBy && ` by ${startedBy}`}. {estimate?.basis}
        </p>
      )}
    </div>
  );
}

function GroupLine({
  group,
  isStale,
}: {
  group: NonNullable<WaveRow["details"]>["groups"][number];
  isStale?: boolean;
}) {
  const { object, type, asked, running, rollout } = group;
  const isAsAsked = asked === undefined || running.every((version) => version === asked);
  return (
    <li className="grid items-start gap-x-4 gap-y-1 lg:grid-cols-[13rem_12.5rem_13rem_minmax(0,1fr)]">
      <span title={shortObject(object)} className="font-medium">
        {type === "control-plane" ? "Control plane" : splitObject(object).name}
      </span>
      <span>
        {running.join(", ") || "No version reported"}
        {!isAsAsked && <span className="block text-xs text-muted">asks for {asked}</span>}
      </span>
      <MachineTiles {...group} isStale={isStale} className="py-0.5" />
      {rollout && (
        <div>
          <p>{isStale ? `Last seen: ${rollout.step}` : rollout.step}</p>
          <RolloutOrigin rollout={rollout} />
        </div>
      )}
    </li>
  );
}
