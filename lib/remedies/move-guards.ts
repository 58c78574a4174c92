// What keeps `resume` from cutting into a move, or waking the wrong side of one.
import { formatDuration } from "@/lib/api/duration";
import type { Guard } from "@/lib/api/plans";
import { listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { CLUSTER } from "@/lib/capi/names";
import { numberAt } from "@/lib/kube/fields";
import { nameOf } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { latest } from "@/lib/kube/time";
import { markedForDeletion, markedPartsOfClass, missingParts, missingSecrets } from "@/lib/moves/completeness";
import { isLeftoverOf } from "@/lib/moves/leftovers";
import { clustersIn, readLoneSide } from "@/lib/moves/lone-side";
import { MOVE_PATIENCE, type Move } from "@/lib/moves/move";
import { comparisonsOf, otherSideOf } from "@/lib/moves/resumable";
import { namesakesOf } from "@/lib/moves/twins";
import { moveInterrupted } from "@/lib/rules/move-interrupted";
import { mayHoldCopy } from "./guards";
import { guard, mention, tooEarly, type Mention, type Situation } from "./remedy";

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
    ...[...unreadable].map(mayHoldCopy),
  );
}

function lastStepOn(cluster: Cluster): number | undefined {
  const pause = pauseOf(cluster);
  return latest([
    pause?.manager === "clusterctl" ? pause.since : undefined,
    readLoneSide(cluster)?.lastProgress,
    ...comparisonsOf(cluster)
      .filter((move) => !isLeftoverOf(cluster, otherSideOf(move, cluster)))
      .map(({ lastProgress }) => lastProgress),
  ]);
}

function noMoveRunning({ now, diagnosis, reader }: Situation, clusters: readonly Cluster[], ownStep?: number): Guard {
  const quietFor = now - (latest([ownStep, ...clusters.map(lastStepOn)]) ?? 0);
  // The sides may be configured differently, and the longest patience counts.
  const patience = Math.max(
    ...[reader, ...clusters.flatMap((cluster) => namesakesOf(cluster).twins)].map(
      ({ managementCluster }) => diagnosis.configuredPatience(moveInterrupted.id, managementCluster) ?? MOVE_PATIENCE,
    ),
  );
  return guard(
    "no-move-running",
    "No move is running",
    tooEarly(`A move took a step ${formatDuration(quietFor)} ago, and may still be running`, patience - quietFor),
  );
}

function whyUnsafe(move: Move, cluster: Cluster): Mention | string | undefined {
  if (move.safe.includes(cluster)) return undefined;
  const other = otherSideOf(move, cluster);
  const name = other.managementCluster;
  if (move.safe.includes(other)) return mention(`Only the copy in ${name} is whole, so resume that one`, name);
  if (isLeftoverOf(cluster, other)) return mention(`The copy in ${name} has run since this one was paused`, name);
  return move.step && move.isReadable
    ? "Neither copy is whole. Copy what the target lacks from the source, or from a backup"
    : mention(`Too little can be read to compare it with the copy in ${name}`, name);
}

function safeSide(cluster: Cluster): Guard {
  const moves = comparisonsOf(cluster);
  const withoutMoves =
    namesakesOf(cluster).twins.length > 0
      ? "Every other copy has stayed paused since this one last ran"
      : "No copy of it is visible";
  return guard(
    "safe-side",
    moves.length > 0 ? "This side holds all that the other does" : withoutMoves,
    ...moves.map((move) => whyUnsafe(move, cluster)),
  );
}

export function moveGuards(cluster: Cluster, situation: Situation): Guard[] {
  return [
    guard("complete", "None of its parts is missing", ...missingParts(cluster), ...(missingSecrets(cluster) ?? [])),
    notMovedAway(markedForDeletion(cluster)),
    twinsReadable([cluster]),
    noMoveRunning(situation, [cluster]),
    safeSide(cluster),
  ];
}

/**
 * clusterctl pauses a ClusterClass with the clusters of its namespace, whichever class those use. Resuming it wakes
 * none of them, so it need not be on the safe side: a class that other namespaces use stays on both.
 */
export function classMoveGuards(situation: Situation): Guard[] {
  const { target, reader } = situation;
  const clusters = clustersIn(reader, target.namespace);
  // A move copies a class before its clusters, and without the status that says it has been reconciled.
  const copiedAt = numberAt(target.object, "status.observedGeneration") === undefined ? target.createdAt : undefined;
  return [
    guard(
      "in-view",
      "The clusters of its namespace could be read",
      reader.visibility(CLUSTER, target.namespace) !== "listed" &&
        `The clusters beside ${nameOf(target)} cannot be read`,
    ),
    notMovedAway(markedPartsOfClass(reader, target)),
    twinsReadable(clusters),
    noMoveRunning(
      situation,
      clusters.filter(({ isPausedWhole }) => isPausedWhole),
      copiedAt,
    ),
  ];
}
