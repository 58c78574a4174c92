// The checks that need a look into the workload cluster.
import { formatDuration } from "@/lib/api/duration";
import { count, listNames } from "@/lib/api/words";
import { minorOf } from "@/lib/capi/versions";
import { groupById } from "@/lib/kube/group-by";
import type { Inspection, Seen } from "@/lib/workloads/inspection";
import { failure, unchecked, warning, type Obstacle, type Obstacles } from "./check";

/** One sentence for the Pods that share a reason, as those of one budget do. */
function drains({ blockers, rulesProblem }: Seen): Obstacle[] {
  if (rulesProblem) return [unchecked(`Drains were not checked: ${rulesProblem}`)];
  const alike = groupById(blockers, ({ reason, drainTimeout }) => `${reason} ${drainTimeout}`);
  return [...alike.values()].map((same) => {
    const [{ reason, isTemporary, drainTimeout }] = same;
    const pods = `${same.length > 1 ? "Pods" : "Pod"} ${listNames(
      same.map(({ pod, node }) => `${pod} on ${node}`),
      5,
    )}`;
    if (drainTimeout)
      return warning(`${pods} would hold a drain until its timeout of ${formatDuration(drainTimeout)}: ${reason}`);
    return isTemporary
      ? warning(`${pods} would delay a drain: ${reason}`)
      : failure(`${pods} would block a drain: ${reason}`);
  });
}

function nodes({ workers: { total, cordoned, unready } }: Seen): Obstacle[] {
  const left = total - cordoned.length - unready.length;
  // A few are normal in a large cluster, as while an autoscaler removes them.
  if (left === total || left > total / 2) return [];
  const why = [
    cordoned.length > 0 && `cordoned: ${listNames(cordoned)}`,
    unready.length > 0 && `not Ready: ${listNames(unready)}`,
  ]
    .filter(Boolean)
    .join("; ");
  return left === 0
    ? [failure(`No worker Node takes Pods, so evicted ones have nowhere to go (${why})`)]
    : [warning(`Evicted Pods can go to only ${left} of ${count(total, "worker Node")} (${why})`)];
}

/** A warning only: the metric does not say who asked, or whether they still do. */
function removedApis({ deprecatedApis, metricsProblem }: Seen, to: string): Obstacle[] {
  if (metricsProblem) return [unchecked(`The API server's metrics were not read: ${metricsProblem}`)];
  const removed = deprecatedApis.filter(({ removedIn }) => removedIn <= (minorOf(to) ?? Infinity));
  return [...groupById(removed, ({ removedIn }) => `v1.${removedIn}`)].map(([version, apis]) =>
    warning(
      `${version} removes ${listNames(
        apis.map(({ name }) => name),
        5,
      )}, which something has used since the API server started`,
    ),
  );
}

export function workloadChecks({ seen, problem }: Inspection, to: string): Obstacles {
  if (!seen) return { workload: [unchecked(`The workload cluster was not checked: ${problem}`)] };
  return { drains: drains(seen), nodes: nodes(seen), "removed-apis": removedApis(seen, to) };
}
