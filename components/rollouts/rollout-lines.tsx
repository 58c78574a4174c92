import { ChangeList } from "@/components/findings/evidence";
import { Elapsed } from "@/components/fleet/elapsed";
import { ClusterCell } from "@/components/fleet/place";
import { findingPath } from "@/components/paths";
import { Disclosure } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import { shortObject, splitObject } from "@/components/ui/text";
import type { Rollout } from "@/lib/api/rollouts";
import type { RolloutState } from "@/lib/api/vocabulary";
import { count, listNames } from "@/lib/api/words";
import { MachineTiles } from "./machine-tiles";

export function RolloutLines({ rollouts }: { rollouts: Rollout[] }) {
  return (
    <ul className="panel divide-y divide-line overflow-hidden">
      {rollouts.map((rollout) => (
        <RolloutLine key={`${rollout.managementCluster} ${rollout.object}`} rollout={rollout} />
      ))}
    </ul>
  );
}

function whatRolls({ type, object, cluster }: Rollout): string {
  if (type === "control-plane") return "Control plane";
  if (type === "topology") return "Topology";
  const { name } = splitObject(object);
  const own = name.startsWith(`${cluster}-`) ? name.slice(cluster.length + 1) : name;
  return `${type === "pool" ? "Pool" : "Deployment"} ${own}`;
}

function changeOf({ from, to, done, desired }: Rollout): string {
  const versions = from.length > 0 ? `${from.join(", ")} → ${to}` : to && `on ${to}`;
  return [versions, desired !== undefined && `${done} of ${desired}`].filter(Boolean).join(" · ");
}

function RolloutLine({ rollout }: { rollout: Rollout }) {
  const { managementCluster, namespace, cluster, state, step, lastProgressAt, blockedBy } = rollout;
  const id = { managementCluster, namespace, name: cluster };
  const elapsed = <Elapsed since={lastProgressAt} managementCluster={managementCluster} />;
  return (
    <li
      className={`grid grid-cols-[5.5rem_minmax(0,1fr)] items-center gap-x-4 gap-y-1 px-4 py-2.5 lg:grid-cols-[5.5rem_12rem_minmax(0,1fr)_15.5rem_10.5rem] ${state === "unknown" ? "hatched" : ""}`}
    >
      <RolloutStatus rollout={rollout} />
      <ClusterCell id={id} />
      <div className="wrap-anywhere max-lg:col-span-2">
        <p title={shortObject(rollout.object)}>
          <span className="font-medium">{whatRolls(rollout)}</span>{" "}
          <span className="inline-block">{changeOf(rollout)}</span>
        </p>
        <p className="text-xs text-muted">{state === "unknown" ? `Last seen: ${step}` : step}</p>
        <RolloutOrigin rollout={rollout} />
        {blockedBy && (
          <TextLink
            href={findingPath(id, blockedBy.id)}
            title={blockedBy.summary}
            className="block w-fit max-w-full py-0.5 text-xs lg:truncate"
          >
            {state === "unknown" ? "Why" : "Blocked"}: {blockedBy.summary}
          </TextLink>
        )}
      </div>
      <div className="max-lg:col-span-2">
        <MachineTiles {...rollout} isStale={state === "unknown"} />
      </div>
      {lastProgressAt && (
        <p className="text-xs text-muted max-lg:col-span-2 lg:text-right">
          {state === "stalled" ? <>no progress for {elapsed}</> : <>last step {elapsed} ago</>}
        </p>
      )}
    </li>
  );
}

const ROLLOUT_LOOKS: Record<RolloutState, { tone: StatusTone; word: string }> = {
  stalled: { tone: "warning", word: "Stalled" },
  unknown: { tone: "unknown", word: "Unknown" },
  paused: { tone: "paused", word: "Paused" },
  moving: { tone: "moving", word: "Moving" },
  waiting: { tone: "info", word: "Waiting" },
};

function RolloutStatus({ rollout: { state, blockedBy } }: { rollout: Rollout }) {
  const { tone, word } = ROLLOUT_LOOKS[state];
  return <Status tone={state === "stalled" && blockedBy?.severity === "critical" ? "critical" : tone}>{word}</Status>;
}

/** Cluster API's reason for a rollout, and the changes that came before it. */
export function RolloutOrigin({ rollout: { reasons, changes = [], startedAt } }: { rollout: Rollout }) {
  // The oldest first, because the controllers' changes follow from a person's.
  const managers = [...new Set(changes.toReversed().flatMap(({ manager }) => manager ?? []))];
  const by = managers.length > 0 ? ` by ${listNames(managers, 2)}` : "";
  return (
    <>
      {reasons.length > 0 && <p className="text-xs text-muted">Cluster API&apos;s reason: {reasons.join("; ")}</p>}
      {changes.length > 0 && startedAt && (
        <Disclosure summary={`Came after ${count(changes.length, "change")}${by}`} className="text-xs">
          <ChangeList changes={changes} startedAt={startedAt} />
        </Disclosure>
      )}
    </>
  );
}
