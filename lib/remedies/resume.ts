import { formatDuration } from "@/lib/api/duration";
import type { Guard } from "@/lib/api/plans";
import { listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/cluster";
import { ANNOTATION, CAPI_GROUP } from "@/lib/capi/names";
import { pauseOf } from "@/lib/capi/pause";
import type { Resource } from "@/lib/capi/resource";
import { flagAt } from "@/lib/kube/fields";
import { hasAnnotation, type Fields } from "@/lib/kube/object";
import { latest } from "@/lib/kube/time";
import { markedForDeletion, missingParts, missingSecrets } from "@/lib/moves/completeness";
import { MOVE_PATIENCE, readMove } from "@/lib/moves/move";
import { namesakesOf } from "@/lib/moves/twins";
import { moveInterrupted } from "@/lib/rules/move-interrupted";
import { inView, noActiveTwin } from "./guards";
import { annotation, defineRemedy, guard, nameOf, type Situation } from "./remedy";
import { gitOpsWarnings, topologyWarnings } from "./warnings";

const resuming = ({ object, group }: Resource): Fields => ({
  ...(group === CAPI_GROUP && flagAt(object, "spec.paused") && { spec: { paused: false } }),
  ...(hasAnnotation(object, ANNOTATION.paused) && annotation(ANNOTATION.paused, null)),
});

function moveGuards(cluster: Cluster, { now, diagnosis }: Situation): Guard[] {
  const { twins, unreadable } = namesakesOf(cluster);
  const moves = twins.map((twin) => readMove(cluster, twin));
  const pause = pauseOf(cluster);
  const lastStep = latest([
    pause?.manager === "clusterctl" ? pause.since : undefined,
    ...moves.map(({ lastProgress }) => lastProgress),
  ]);
  const quietFor = now - (lastStep ?? -Infinity);
  // The sides may be configured differently, and the longest patience counts.
  const patience = Math.max(
    ...[cluster, ...twins].map(
      ({ managementCluster }) => diagnosis.configuredPatience(moveInterrupted.id, managementCluster) ?? MOVE_PATIENCE,
    ),
  );
  const marked = markedForDeletion(cluster).map(({ kind, metadata }) => `${kind} ${metadata.name}`);
  return [
    guard("complete", "None of its parts is missing", ...missingParts(cluster), ...(missingSecrets(cluster) ?? [])),
    guard(
      "not-moved-away",
      "No move has marked its objects for deletion",
      marked.length > 0 && `A move was deleting ${listNames(marked)}`,
    ),
    guard(
      "twins-readable",
      "Every other management cluster could be asked for a copy",
      ...unreadable.map((name) => `${name} cannot be read, and might hold a copy`),
    ),
    guard(
      "no-move-running",
      "No move is running",
      quietFor < patience && `A move took a step ${formatDuration(quietFor)} ago, and may still be running`,
    ),
    guard(
      "safe-side",
      moves.length > 0 ? "This side holds all that the other does" : "No copy of it is in view",
      ...moves.map(
        ({ safe: [first], safe }) =>
          !safe.includes(cluster) &&
          (first ? `Only the copy in ${first.managementCluster} is whole` : "Neither copy is whole"),
      ),
    ),
  ];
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
    const waiting = target.subtree.filter(({ isDeleting }) => isDeleting).map(nameOf);
    const unrelated = cluster ? namesakesOf(cluster).unrelated.map(({ managementCluster }) => managementCluster) : [];
    return {
      cost: `Lets the controllers act on ${nameOf(target)} again. Every change, repair and deletion that waited starts at once.`,
      guards: [
        guard("paused", "It is paused", !isPaused && `${nameOf(target)} has no pause of its own`),
        ...(cluster ? [inView(situation), noActiveTwin(situation), ...moveGuards(cluster, situation)] : []),
      ],
      changes: isPaused ? [{ description: `Resume ${nameOf(target)}`, on: target, patch: resuming(target) }] : [],
      warnings: [
        ...(waiting.length > 0 ? [`The deletion of ${listNames(waiting)} will go ahead.`] : []),
        ...(unrelated.length > 0
          ? [
              `${listNames(unrelated)} has a cluster of the same name on other servers. Make sure that it is not this one, moved and since rolled out.`,
            ]
          : []),
        ...gitOpsWarnings(target),
        ...topologyWarnings(target, "If the Cluster's topology sets the pause annotation, it will come back."),
      ],
      acknowledgements: [
        {
          id: "no-copy-elsewhere",
          text: "No copy of this cluster runs in any other management cluster, and any paused copy will stay paused.",
        },
        ...(cluster && !missingSecrets(cluster)
          ? [
              {
                id: "secrets-present",
                text: "Its certificate authority and bootstrap Secrets are here. Refloat cannot see Secrets.",
              },
            ]
          : []),
      ],
    };
  },
});
