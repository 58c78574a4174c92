import type { Milestone } from "@/lib/api/actions";
import { listNames } from "@/lib/api/words";
import { gitOpsToolOf } from "@/lib/capi/analysis/gitops";
import { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION, CAPI_GROUP, CLUSTER_CLASS } from "@/lib/capi/names";
import { isFalse, isTrue, type Condition } from "@/lib/kube/conditions";
import { flagAt } from "@/lib/kube/fields";
import { nameOf, sameKind } from "@/lib/kube/identity";
import { hasAnnotation, type Fields } from "@/lib/kube/object";
import { minutes, seconds } from "@/lib/kube/time";
import { markedPartsOfClass, missingSecrets } from "@/lib/moves/completeness";
import { hasRun, isLeftoverOf } from "@/lib/moves/leftovers";
import { classesIn, clustersIn, isPausedByMove } from "@/lib/moves/lone-side";
import { namesakesOf } from "@/lib/moves/twins";
import { inView, noActiveTwin } from "./guards";
import { isNewerThan, milestone, pauseObserved } from "./milestones";
import { classMoveGuards, moveGuards } from "./move-guards";
import { annotation, defineRemedy, guard, mention, type Aftermath, type Baseline, type Mention } from "./remedy";
import { gitOpsWarnings, topologyWarnings } from "./warnings";

// A resume has reached its goal once every controller that the pause had stopped has gone on, not only the target's own.

/** Whether an object's pause is gone, and its controller has not noticed yet. */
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

function resumeProgress(aftermath: Aftermath): Milestone[] {
  const { target, baseline } = aftermath;
  const own = pauseObserved(aftermath, false);
  if (!(target instanceof Cluster)) return own;
  return [...own, ...classSteps(target, baseline), partsStep(target), ...nodeSteps(target, baseline)];
}

const BY_HAND = /^(refloat|kubectl|clusterctl)/;

/** A pause has come back only if a program put it back: a GitOps tool, or the one that had set it before. */
function isPausedOnPurpose({ target, baseline }: Aftermath): boolean {
  const pause = target && pauseOf(target);
  if (!pause) return false;
  const { manager } = pause;
  if (manager && BY_HAND.test(manager)) return true;
  return !gitOpsToolOf(target.object) && (manager === undefined || manager !== baseline.pausedBy);
}

const SECRETS_PRESENT = {
  id: "secrets-present",
  text: "Its certificate authority and bootstrap Secrets are here. Refloat cannot see Secrets.",
};

const resuming = ({ object, group }: Resource): Fields => ({
  ...(group === CAPI_GROUP && flagAt(object, "spec.paused") && { spec: { paused: false } }),
  ...(hasAnnotation(object, ANNOTATION.paused) && annotation(ANNOTATION.paused, null)),
});

/** A move pauses a namespace's Clusters first, so a class that was paused well before them was paused by someone else. */
function wasPausedBefore(clusterClass: Resource, cluster: Cluster): boolean {
  const [own, moves] = [pauseOf(clusterClass), pauseOf(cluster)];
  if (own?.undated !== false || moves?.since === undefined) return false;
  return (own.since ?? Infinity) < moves.since - minutes(10);
}

/** The ClusterClasses that a move paused along with this cluster, except any that it had begun to delete. */
const classesPausedWith = (cluster: Cluster): Resource[] =>
  classesIn(cluster.reader, cluster.namespace).filter(
    (clusterClass) =>
      clusterClass.isPaused &&
      !wasPausedBefore(clusterClass, cluster) &&
      markedPartsOfClass(cluster.reader, clusterClass).length === 0,
  );

/** What the move also paused, and this plan leaves so. Each needs guards of its own. */
function stillPausedWarnings(cluster: Cluster, resumed: readonly Resource[]): string[] {
  const beside = clustersIn(cluster.reader, cluster.namespace).filter(isPausedByMove);
  const ownClass = cluster.clusterClass?.target;
  const left = [...beside, ...(ownClass?.isPaused && !wasPausedBefore(ownClass, cluster) ? [ownClass] : [])].filter(
    ({ key }) => !resumed.some((resource) => resource.key === key),
  );
  return left.length > 0
    ? [`The move also paused ${listNames(left.map(nameOf))}, which this plan does not resume.`]
    : [];
}

function copyWarnings(cluster: Cluster): Mention[] {
  const { twins, unrelated } = namesakesOf(cluster);
  const namesOf = (copies: Cluster[]) => copies.map(({ managementCluster }) => managementCluster);
  const later = namesOf(twins.filter((twin) => twin.isPausedWhole && isLeftoverOf(cluster, twin)));
  const others = namesOf(unrelated);
  return [
    mention(
      `${listNames(others)} has a cluster of the same name on other servers. Make sure that it is not this one, moved and since rolled out.`,
      ...others,
    ),
    mention(
      `The copy in ${listNames(later)} ran after this one was paused. Changes made there are not here.`,
      ...later,
    ),
  ].filter(({ managementClusters }) => managementClusters.length > 0);
}

export const resume = defineRemedy({
  id: "resume",
  title: "Resume",
  verb: "Resume",
  destructive: false,
  standsAlone: true,
  propose(situation) {
    const { target, cluster } = situation;
    const isPaused = pauseOf(target) !== undefined;
    const moved = cluster && target === cluster && isPausedByMove(cluster) ? cluster : undefined;
    // Classes first, as clusterctl does it. If a step fails, the cluster is still paused and can be planned again.
    const resumed = isPaused ? [...(moved ? classesPausedWith(moved) : []), target] : [];
    const waiting = target.subtree.filter(({ isDeleting }) => isDeleting).map(nameOf);
    return {
      cost: `Lets the controllers act on ${listNames([...new Set([target, ...resumed])].map(nameOf))} again. Every change, repair and deletion that waited starts at once.`,
      guards: [
        guard("paused", "It is paused", !isPaused && `${nameOf(target)} has no pause of its own`),
        ...(cluster ? [inView(situation), noActiveTwin(situation), ...moveGuards(cluster, situation)] : []),
        ...(sameKind(target, CLUSTER_CLASS) ? classMoveGuards(situation) : []),
      ],
      changes: resumed.map((on) => ({ description: `Resume ${nameOf(on)}`, on, patch: resuming(on) })),
      warnings: [
        ...(waiting.length > 0 ? [`The deletion of ${listNames(waiting)} will go ahead.`] : []),
        ...(moved ? stillPausedWarnings(moved, resumed) : []),
        ...(cluster ? copyWarnings(cluster) : []),
        ...gitOpsWarnings(target),
        ...topologyWarnings(target, "If the Cluster's topology sets the pause annotation, it will come back."),
      ],
      acknowledgements: [
        {
          id: "no-copy-elsewhere",
          text: "No copy of this cluster runs in any other management cluster, and any paused copy will stay paused.",
        },
        ...(cluster && !missingSecrets(cluster) ? [SECRETS_PRESENT] : []),
      ],
    };
  },
  progress: resumeProgress,
  isUndoneOnPurpose: isPausedOnPurpose,
});
