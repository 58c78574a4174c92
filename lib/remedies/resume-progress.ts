// A resume has reached its goal once every controller that the pause had stopped has gone on, not only the target's own.
import type { Milestone } from "@/lib/api/actions";
import { listNames } from "@/lib/api/words";
import { Cluster } from "@/lib/capi/model/cluster";
import type { Resource } from "@/lib/capi/model/resource";
import { isFalse, isTrue } from "@/lib/kube/conditions";
import { seconds } from "@/lib/kube/time";
import { hasRun } from "@/lib/moves/leftovers";
import { classesIn } from "@/lib/moves/paused-by-move";
import { milestone, pauseObserved } from "./milestones";
import { nameOf, type Aftermath, type Baseline } from "./remedy";

/** Its pause is gone, and its controller has not noticed yet. */
const isStillStopped = (resource: Resource): boolean =>
  !resource.isPaused && resource.conditionsOf("Paused").some(isTrue);

/** A condition's timestamp has whole seconds. */
const wentOnAfter = ({ plannedAt }: Baseline, resource: Resource): boolean =>
  resource.conditionsOf("Paused").some((paused) => isFalse(paused) && (paused.since ?? 0) + seconds(1) > plannedAt);

function classSteps(cluster: Cluster, baseline: Baseline): Milestone[] {
  return classesIn(cluster.reader, cluster.namespace)
    .filter((clusterClass) => isStillStopped(clusterClass) || wentOnAfter(baseline, clusterClass))
    .map((clusterClass) => milestone(`${nameOf(clusterClass)} is reconciled again`, !isStillStopped(clusterClass)));
}

function partsStep(cluster: Cluster): Milestone {
  const stopped = cluster.resources.filter((part) => part !== cluster && isStillStopped(part)).map(nameOf);
  // A move's copy has no condition that could show a pause until a controller has seen it.
  const meanwhile = !hasRun(cluster)
    ? "It has no status yet"
    : stopped.length > 0 && `Still stopped: ${listNames(stopped)}`;
  return milestone("The cluster and its parts are reconciled again", !cluster.isPaused && !meanwhile, meanwhile);
}

export function resumeProgress(aftermath: Aftermath): Milestone[] {
  const { target, baseline } = aftermath;
  const own = pauseObserved(aftermath, false);
  return target instanceof Cluster ? [...own, ...classSteps(target, baseline), partsStep(target)] : own;
}
