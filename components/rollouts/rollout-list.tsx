import { clusterPath, findingPath } from "@/components/cluster/cluster-url";
import { Elapsed } from "@/components/fleet/elapsed";
import { Place } from "@/components/fleet/place";
import { Link } from "@/components/ui/link";
import { Name } from "@/components/ui/name";
import { shortObject, splitObject } from "@/components/ui/object-name";
import type { Rollout } from "@/lib/api/rollouts";
import { MachineTiles } from "./machine-tiles";
import { RolloutOrigin } from "./rollout-origin";
import { RolloutStatus } from "./rollout-status";

export function RolloutList({ rollouts }: { rollouts: Rollout[] }) {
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
      <div className="flex flex-col items-start">
        <Link href={clusterPath(id)} className="flex max-w-full font-semibold hover:underline">
          <Name>{cluster}</Name>
        </Link>
        <Place managementCluster={managementCluster} className="text-xs text-muted">
          {namespace}
        </Place>
      </div>
      <div className="wrap-anywhere max-lg:col-span-2">
        <p title={shortObject(rollout.object)}>
          <span className="font-medium">{whatRolls(rollout)}</span>{" "}
          <span className="inline-block">{changeOf(rollout)}</span>
        </p>
        <p className="text-xs text-muted">{state === "unknown" ? `Last seen: ${step}` : step}</p>
        <RolloutOrigin rollout={rollout} />
        {blockedBy && (
          <Link
            href={findingPath(id, blockedBy.id)}
            title={blockedBy.summary}
            className="text-link block w-fit max-w-full py-0.5 text-xs lg:truncate"
          >
            {state === "unknown" ? "Why" : "Blocked"}: {blockedBy.summary}
          </Link>
        )}
      </div>
      <div className="max-lg:col-span-2">
        <MachineTiles rollout={rollout} />
      </div>
      {lastProgressAt && (
        <p className="text-xs text-muted max-lg:col-span-2 lg:text-right">
          {state === "stalled" ? <>no progress for {elapsed}</> : <>last step {elapsed} ago</>}
        </p>
      )}
    </li>
  );
}
