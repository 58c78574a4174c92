import { Elapsed, useTimeIn } from "@/components/fleet/elapsed";
import { ClusterCell } from "@/components/fleet/place";
import { useIsCurrent } from "@/components/live/live-provider";
import { findingPath } from "@/components/paths";
import { Disclosure } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import { shortObject, splitObject } from "@/components/ui/text";
import { formatDuration } from "@/lib/api/duration";
import type { Estimate, Rollout, Upgrade, UpgradeGroup } from "@/lib/api/rollouts";
import type { UpgradePhase } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { MachineTiles } from "./machine-tiles";
import { MachinesOverTime } from "./machines-over-time";
import { RolloutOrigin } from "./rollout-lines";

export const PHASE_LOOKS: Record<UpgradePhase, { tone: StatusTone; word: string }> = {
  stalled: { tone: "warning", word: "Stalled" },
  unknown: { tone: "unknown", word: "Unknown" },
  "control-plane": { tone: "moving", word: "Control plane" },
  workers: { tone: "moving", word: "Workers" },
  "not-started": { tone: "info", word: "Not started" },
  done: { tone: "fine", word: "Done" },
};

export const UPGRADE_ROW =
  "grid grid-cols-[7.5rem_minmax(0,1fr)] items-start gap-x-4 gap-y-1.5 px-4 py-2.5 lg:grid-cols-[7.5rem_11rem_minmax(0,1fr)_11rem_15rem]";

export function UpgradeLine({ upgrade }: { upgrade: Upgrade }) {
  const { managementCluster, phase, from, to, startedAt, startedBy, step, blockedBy } = upgrade;
  const { tone, word } = PHASE_LOOKS[phase];
  return (
    <li className={`${UPGRADE_ROW} ${phase === "unknown" ? "hatched" : ""}`}>
      <Status tone={phase === "stalled" && blockedBy?.severity === "critical" ? "critical" : tone}>{word}</Status>
      <ClusterCell id={upgrade} />
      <div className="wrap-anywhere max-lg:col-span-2">
        <p>
          <span className="font-medium">
            {from.join(", ")} → {to}
          </span>{" "}
          <span className="inline-block text-xs text-muted">
            started{" "}
            {startedAt ? (
              <>
                <Elapsed since={startedAt} managementCluster={managementCluster} /> ago
              </>
            ) : (
              "at an unknown time"
            )}
            {startedBy && ` by ${startedBy}`}
          </span>
        </p>
        {step && <p className="text-xs text-muted">{phase === "unknown" ? `Last seen: ${step}` : step}</p>}
        {blockedBy && (
          <TextLink href={findingPath(upgrade, blockedBy.id)} className="block w-fit py-0.5 text-xs">
            {phase === "unknown" ? "Why" : "Blocked"}: {blockedBy.summary}
          </TextLink>
        )}
      </div>
      <MachinesOverTime upgrade={upgrade} />
      <div className="wrap-anywhere max-lg:col-span-2">
        <UpgradeEnd upgrade={upgrade} />
      </div>
      <UpgradeGroups upgrade={upgrade} />
    </li>
  );
}

export function Took({ upgrade }: { upgrade: Pick<Upgrade, "startedAt" | "endedAt" | "slowestStep"> }) {
  const { startedAt, endedAt, slowestStep } = upgrade;
  return (
    <>
      <p>
        {startedAt && endedAt
          ? `Took ${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}`
          : "Its start is unknown"}
      </p>
      {slowestStep && (
        <p className="text-xs text-muted">
          Slowest: {slowestStep.name}, {formatDuration(slowestStep.seconds * 1000)}
        </p>
      )}
    </>
  );
}

function Expected({ estimate, managementCluster }: { estimate: Estimate; managementCluster: string }) {
  const left = useTimeIn(managementCluster, (now) => {
    const [low, high] = [estimate.earliestAt, estimate.latestAt].map((end) => formatDuration(Date.parse(end) - now));
    return low === high ? `about ${low}` : `${low} to ${high}`;
  });
  if (!useIsCurrent()) return <p className="text-muted">No estimate: this page is out of date</p>;
  return (
    <>
      <p>
        Ends in {left}{" "}
        <time dateTime={estimate.expectedAt} title={estimate.expectedAt} className="inline-block text-xs text-muted">
          near {estimate.expectedAt.slice(11, 16)} UTC
        </time>
      </p>
      <p className="text-xs text-muted">{estimate.basis}</p>
    </>
  );
}

function UpgradeEnd({ upgrade }: { upgrade: Upgrade }) {
  const { phase, estimate, whyNoEstimate, managementCluster } = upgrade;
  if (phase === "done") return <Took upgrade={upgrade} />;
  if (estimate) return <Expected estimate={estimate} managementCluster={managementCluster} />;
  return <p className="text-xs text-muted">No estimate: {whyNoEstimate}</p>;
}

function stepOf({ startedAt, endedAt }: UpgradeGroup, rollout: Rollout | undefined): string {
  if (endedAt) return startedAt ? `Done in ${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}` : "Done";
  return rollout?.step ?? (startedAt ? "Waiting for its next step" : "Not started");
}

function UpgradeGroups({ upgrade: { groups, rollouts } }: { upgrade: Upgrade }) {
  return (
    <Disclosure summary={count(groups.length, "group")} className="col-span-full lg:col-start-2">
      <ul className="mt-1 flex flex-col gap-1.5 border-l border-line pl-3">
        {groups.map((group) => {
          const { object, type, done, desired } = group;
          const rollout = rollouts.find((it) => it.object === object);
          return (
            <li
              key={object}
              className="grid items-center gap-x-4 text-xs wrap-anywhere lg:grid-cols-[14rem_5rem_minmax(0,1fr)_15rem]"
            >
              <span title={shortObject(object)} className="font-medium">
                {type === "control-plane" ? "Control plane" : splitObject(object).name}
              </span>
              <span className="tabular-nums">{desired > 0 && `${done} of ${desired}`}</span>
              <span className="text-muted">{stepOf(group, rollout)}</span>
              {rollout && <MachineTiles rollout={rollout} />}
              {rollout && (
                <div className="col-span-full">
                  <RolloutOrigin rollout={rollout} />
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </Disclosure>
  );
}
