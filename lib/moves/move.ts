// How far a move has got, inferred from the objects that each side lacks, because clusterctl records no progress.
import { compareText } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { clusterIndexKeyOf } from "@/lib/capi/cache/object-cache";
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { CLUSTER } from "@/lib/capi/names";
import { flagAt, timeAt } from "@/lib/kube/fields";
import { isKind, keyOf, objectKey, refTo, type ObjectRef } from "@/lib/kube/identity";
import { derived } from "@/lib/kube/memoize";
import { claimOn, type KubeObject } from "@/lib/kube/object";
import { latest, minutes } from "@/lib/kube/time";
import { isWhole, markedForDeletion, objectsOfCluster } from "./completeness";
import { isLeftoverOf, lastArrivalIn } from "./leftovers";
import { isReadable, lastPresenceIn, presenceIn, wasSeenInFull, type Presence } from "./presence";
import { pairsOf, relationOf } from "./twins";

// A move takes a whole namespace, so a step on any of its paused clusters shows that it still runs.

function lastStepAmong(objects: readonly KubeObject[]): number | undefined {
  const paused = objects.filter((object) => isKind(object, CLUSTER) && flagAt(object, "spec.paused"));
  const keys = new Set(paused.map(clusterIndexKeyOf));
  const parts = objects.filter((object) => keys.has(clusterIndexKeyOf(object)));
  const claims = paused.map((cluster) => claimOn(cluster, "paused")).filter((claim) => claim?.manager === "clusterctl");
  return latest([
    ...claims.map((claim) => timeAt(claim, "time")),
    ...parts.flatMap((part) => [
      timeAt(part, "metadata.creationTimestamp"),
      timeAt(part, "metadata.deletionTimestamp"),
    ]),
  ]);
}

/** By epoch and namespace, because each of the namespace's clusters asks after every step. */
const lastStepsAt = derived<object, [], Map<string, number | undefined>>(() => new Map());

export function lastStepIn({ reader, namespace }: { reader: CacheReader; namespace: string }): number | undefined {
  reader.dependOnNamespace(namespace);
  const byNamespace = lastStepsAt(reader.epoch);
  if (!byNamespace.has(namespace)) byNamespace.set(namespace, lastStepAmong(reader.inNamespace(namespace)));
  return byNamespace.get(namespace);
}

/** Only age separates a running move from a dead one. clusterctl waits about 6 minutes at most for one object. */
export const MOVE_PATIENCE = minutes(15);

/** `diverged`: each side lacks something. */
export type MoveStep = "creating" | "copied" | "deleting" | "diverged";

export interface Move {
  /** The older copy. */
  source: Cluster;
  target: Cluster;
  /** The last that was seen. Absent if too little was seen to tell. */
  step?: MoveStep;
  /** Both sides can be read just now. */
  isReadable: boolean;
  /** The sides that could be resumed, as last seen: one of them and never both. */
  safe: Cluster[];
  objects: { ref: ObjectRef; source: Presence; target: Presence }[];
  lastProgress?: number;
}

export const byAge = (a: Cluster, b: Cluster): number =>
  (a.createdAt ?? 0) - (b.createdAt ?? 0) || compareText(a.managementCluster, b.managementCluster);

function lastStepSeen(source: Cluster, target: Cluster, refs: ObjectRef[], areReadable: boolean): MoveStep | undefined {
  const sourceLacks =
    markedForDeletion(source).length > 0 ||
    refs.some(
      (ref) =>
        ["absent", "deleting"].includes(lastPresenceIn(source, ref)) && lastPresenceIn(target, ref) === "present",
    );
  const targetLacks = refs.some((ref) => lastPresenceIn(target, ref) === "absent");
  if (sourceLacks !== targetLacks) return sourceLacks ? "deleting" : "creating";
  // A move may go on while Refloat cannot read a side. Old data then differs from new, or equals it, by chance.
  if (sourceLacks) return areReadable ? "diverged" : undefined;
  const isCopied = [source, target].every((side) => wasSeenInFull(side, refs) && (areReadable || isWhole(side)));
  return isCopied ? "copied" : undefined;
}

export function readMove(a: Cluster, b: Cluster): Move {
  const [source, target] = byAge(a, b) < 0 ? [a, b] : [b, a];
  const [here, there] = [objectsOfCluster(source), objectsOfCluster(target)];
  const refs = [...new Map([...here, ...there].map((object) => [keyOf(object), refTo(object)])).values()].sort(
    (first, second) => compareText(objectKey(first), objectKey(second)),
  );
  const areReadable = isReadable(source, refs) && isReadable(target, refs);
  const step = lastStepSeen(source, target, refs, areReadable);
  const candidates = step
    ? { creating: [source], copied: [source, target], deleting: [target], diverged: [] }[step]
    : [];
  return {
    source,
    target,
    step,
    isReadable: areReadable,
    safe: candidates.filter((side) => isWhole(side) && wasSeenInFull(side, refs)),
    objects: refs.map((ref) => ({ ref, source: presenceIn(source, ref), target: presenceIn(target, ref) })),
    lastProgress: latest([
      pauseOf(source)?.since,
      lastArrivalIn(target),
      ...[source, target].map(lastStepIn),
      ...here.map((object) => timeAt(object, "metadata.deletionTimestamp")),
    ]),
  };
}

/** A move keeps both sides paused from its first copy to its last deletion. */
export const areInMove = (a: Cluster, b: Cluster): boolean =>
  a.isPausedWhole && b.isPausedWhole && relationOf(a, b) === "twin" && !isLeftoverOf(a, b) && !isLeftoverOf(b, a);

export const movesAmong = (namesakes: readonly Cluster[]): Move[] =>
  pairsOf(namesakes)
    .filter(([a, b]) => areInMove(a, b))
    .map(([a, b]) => readMove(a, b));
