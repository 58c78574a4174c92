// A resume has reached its goal once every controller that the pause had stopped has gone on, not only the target's own.
import type { Milestone } from "@/lib/api/actions";
import { listNames } from "@/lib/api/words";
import { gitOpsToolOf } from "@/lib/capi/analysis/gitops";
import { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import type { Resource } from "@/lib/capi/model/resource";
import { isFalse, isTrue, type Condition } from "@/lib/kube/conditions";
import { seconds } from "@/lib/kube/time";
import { hasRun } from "@/lib/moves/leftovers";
import { classesIn } from "@/lib/moves/paused-by-move";
import { isNewerThan, milestone, pauseObserved } from "./milestones";
import { nameOf, type Aftermath, type Baseline } from "./remedy";

/** Its pause is gone, and its controller has not noticed yet. */
const isStillStopped = (resource: Resource): boolean =>
  !resource.isPaused && resource.conditionsOf("Paused").some(isTrue);

/** A condition's timestamp has whole seconds. */
const changedAfter = ({ plannedAt }: Baseline, { since = 0 }: Condition): boolean => since + seconds(1) > plannedAt;

const wentOnAfter = (baseline: Baseline, resource: Resource): boolean =>
  resource.conditionsOf("Paused").some((paused) => isFalse(paused) && changedAfter(baseline, paused));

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
    : stopped.length > 0 && `Waiting for ${listNames(stopped)}`;
  return milestone("The cluster and its parts are reconciled again", !cluster.isPaused && !meanwhile, meanwhile);
}

/** A move copies no status, so a cluster whose conditions are all new is a copy, and must find its Nodes again. */
function nodeSteps(cluster: Cluster, baseline: Baseline): Milestone[] {
  if (!cluster.conditions.every((condition) => changedAfter(baseline, condition))) return [];
  const waiting = cluster.machines.filter(
    (machine) => machine.providerId && !machine.nodeName && !machine.isDeleting && !isNewerThan(baseline, machine),
  );
  const meanwhile = `Waiting for ${listNames(waiting.map(nameOf))}`;
  return [milestone("Its Machines have found their Nodes", waiting.length === 0, meanwhile)];
}

export function resumeProgress(aftermath: Aftermath): Milestone[] {
  const { target, baseline } = aftermath;
  const own = pauseObserved(aftermath, false);
  if (!(target instanceof Cluster)) return own;
  return [...own, ...classSteps(target, baseline), partsStep(target), ...nodeSteps(target, baseline)];
}

const BY_HAND = /^(refloat|kubectl|clusterctl)/;

/** A pause has come back only if a program put it back: a GitOps tool, or the one that had set it before. */
export function isPausedOnPurpose({ target, baseline }: Aftermath): boolean {
  const pause = target && pauseOf(target);
  if (!pause) return false;
  const { manager } = pause;
  if (manager && BY_HAND.test(manager)) return true;
  return !gitOpsToolOf(target.object) && (manager === undefined || manager !== baseline.pausedBy);
}
