// What keeps `resume` from cutting into a move, or waking the wrong side of one.
import { formatDuration } from "@/lib/api/duration";
import type { Guard } from "@/lib/api/plans";
import { listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { ANNOTATION, CLUSTER } from "@/lib/capi/names";
import { numberAt } from "@/lib/kube/fields";
import { hasAnnotation, type KubeObject } from "@/lib/kube/object";
import { latest } from "@/lib/kube/time";
import { markedForDeletion, missingParts, missingSecrets } from "@/lib/moves/completeness";
import { readLoneSide } from "@/lib/moves/lone-side";
import { MOVE_PATIENCE, readMove } from "@/lib/moves/move";
import { namesakesOf } from "@/lib/moves/twins";
import { moveInterrupted } from "@/lib/rules/move-interrupted";
import { guard, mention, nameOf, type Situation } from "./remedy";

function notMovedAway(marked: readonly KubeObject[]): Guard {
  const names = marked.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
  return guard(
    "not-moved-away",
    "No move has marked its objects for deletion",
    names.length > 0 && `A move was deleting ${listNames(names)}`,
  );
}

function twinsReadable(clusters: readonly Cluster[]): Guard {
  const unreadable = new Set(clusters.flatMap((cluster) => namesakesOf(cluster).unreadable));
  return guard(
    "twins-readable",
    "Every other management cluster could be asked for a copy",
    ...[...unreadable].map((name) => mention(`${name} cannot be read, and might hold a copy`, name)),
  );
}

function lastStepOn(cluster: Cluster): number | undefined {
  const pause = pauseOf(cluster);
  return latest([
    pause?.manager === "clusterctl" ? pause.since : undefined,
    readLoneSide(cluster)?.lastProgress,
    ...namesakesOf(cluster).twins.map((twin) => readMove(cluster, twin).lastProgress),
  ]);
}

function noMoveRunning({ now, diagnosis, reader }: Situation, clusters: readonly Cluster[], ownStep?: number): Guard {
  const quietFor = now - (latest([ownStep, ...clusters.map(lastStepOn)]) ?? -Infinity);
  // The sides may be configured differently, and the longest patience counts.
  const patience = Math.max(
    ...[reader, ...clusters.flatMap((cluster) => namesakesOf(cluster).twins)].map(
      ({ managementCluster }) => diagnosis.configuredPatience(moveInterrupted.id, managementCluster) ?? MOVE_PATIENCE,
    ),
  );
  return guard(
    "no-move-running",
    "No move is running",
    quietFor < patience && `A move took a step ${formatDuration(quietFor)} ago, and may still be running`,
  );
}

export function moveGuards(cluster: Cluster, situation: Situation): Guard[] {
  const moves = namesakesOf(cluster).twins.map((twin) => readMove(cluster, twin));
  return [
    guard("complete", "None of its parts is missing", ...missingParts(cluster), ...(missingSecrets(cluster) ?? [])),
    notMovedAway(markedForDeletion(cluster)),
    twinsReadable([cluster]),
    noMoveRunning(situation, [cluster]),
    guard(
      "safe-side",
      moves.length > 0 ? "This side holds all that the other does" : "No copy of it is visible",
      ...moves.map(
        ({ safe: [first], safe }) =>
          !safe.includes(cluster) &&
          (first
            ? mention(`Only the copy in ${first.managementCluster} is whole`, first.managementCluster)
            : "Neither copy is whole"),
      ),
    ),
  ];
}

/**
 * clusterctl pauses a ClusterClass with the clusters of its namespace, whichever class those use. Resuming it wakes
 * none of them, so it need not be on the safe side: a class that other namespaces use stays on both.
 */
export function classMoveGuards(situation: Situation): Guard[] {
  const { target, reader } = situation;
  const clusters = reader
    .ofKind(CLUSTER)
    .filter(({ metadata }) => metadata.namespace === target.namespace)
    .flatMap(({ metadata }) => readCluster(reader, target.namespace, metadata.name) ?? []);
  const parts = [target.object, ...reader.ownedBy(target.object)];
  // A move copies a class before its clusters, and without the status that says it has been reconciled.
  const copiedAt = numberAt(target.object, "status.observedGeneration") === undefined ? target.createdAt : undefined;
  return [
    guard(
      "in-view",
      "The clusters of its namespace could be read",
      reader.visibility(CLUSTER, target.namespace) !== "listed" &&
        `The clusters beside ${nameOf(target)} cannot be read`,
    ),
    notMovedAway(parts.filter((part) => hasAnnotation(part, ANNOTATION.deleteForMove))),
    twinsReadable(clusters),
    noMoveRunning(
      situation,
      clusters.filter(({ isPausedWhole }) => isPausedWhole),
      copiedAt,
    ),
  ];
}
