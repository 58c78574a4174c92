import { listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION, CAPI_GROUP, CLUSTER_CLASS } from "@/lib/capi/names";
import { flagAt } from "@/lib/kube/fields";
import { sameKind } from "@/lib/kube/identity";
import { hasAnnotation, type Fields } from "@/lib/kube/object";
import { minutes } from "@/lib/kube/time";
import { markedPartsOfClass, missingSecrets } from "@/lib/moves/completeness";
import { isLeftoverOf } from "@/lib/moves/leftovers";
import { classesIn, clustersIn, isPausedByMove } from "@/lib/moves/paused-by-move";
import { namesakesOf } from "@/lib/moves/twins";
import { inView, noActiveTwin } from "./guards";
import { classMoveGuards, moveGuards } from "./move-guards";
import { annotation, defineRemedy, guard, mention, nameOf, type Mention } from "./remedy";
import { isPausedOnPurpose, resumeProgress } from "./resume-progress";
import { gitOpsWarnings, topologyWarnings } from "./warnings";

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
