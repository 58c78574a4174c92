// How far a move has got, inferred from the objects that each side lacks, because clusterctl records no progress.
import { compareText } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { timeAt } from "@/lib/kube/fields";
import { keyOf, objectKey, refTo, type ObjectRef } from "@/lib/kube/identity";
import { latest, minutes } from "@/lib/kube/time";
import { markedForDeletion, missingParts, missingSecrets, objectsOfCluster } from "./completeness";
import { relationOf, pairsOf } from "./twins";

/** Only age separates a running move from a dead one. clusterctl waits about 6 minutes at most for one object. */
export const MOVE_PATIENCE = minutes(15);

export type Presence = "present" | "deleting" | "absent" | "unknown";

export interface Move {
  /** The older copy. */
  source: Cluster;
  target: Cluster;
  /** `diverged`: each side lacks something. */
  step: "creating" | "copied" | "deleting" | "diverged";
  /** The sides that could be resumed, one of them and never both. */
  safe: Cluster[];
  objects: { ref: ObjectRef; source: Presence; target: Presence }[];
  lastProgress?: number;
}

function presenceIn({ reader }: Cluster, ref: ObjectRef): Presence {
  const object = reader.get(ref);
  if (object) return object.metadata.deletionTimestamp ? "deleting" : "present";
  return reader.visibility(ref, ref.namespace) === "listed" ? "absent" : "unknown";
}

export const byAge = (a: Cluster, b: Cluster): number =>
  (a.createdAt ?? 0) - (b.createdAt ?? 0) || compareText(a.managementCluster, b.managementCluster);

export const isWhole = (cluster: Cluster): boolean =>
  missingParts(cluster).length + (missingSecrets(cluster)?.length ?? 0) + markedForDeletion(cluster).length === 0;

export function readMove(a: Cluster, b: Cluster): Move {
  const [source, target] = byAge(a, b) < 0 ? [a, b] : [b, a];
  const [here, there] = [objectsOfCluster(source), objectsOfCluster(target)];
  const refs = new Map([...here, ...there].map((object) => [keyOf(object), refTo(object)]));
  const objects = [...refs.values()]
    .sort((first, second) => compareText(objectKey(first), objectKey(second)))
    .map((ref) => ({ ref, source: presenceIn(source, ref), target: presenceIn(target, ref) }));

  const sourceLacks =
    markedForDeletion(source).length > 0 ||
    objects.some((row) => row.source !== "present" && row.source !== "unknown" && row.target === "present");
  const targetLacks = objects.some((row) => row.target === "absent");
  const step = sourceLacks ? (targetLacks ? "diverged" : "deleting") : targetLacks ? "creating" : "copied";
  const candidates = { creating: [source], copied: [source, target], deleting: [target], diverged: [] }[step];
  return {
    source,
    target,
    step,
    safe: candidates.filter(isWhole),
    objects,
    lastProgress: latest([
      pauseOf(source)?.since,
      ...there.map((object) => timeAt(object, "metadata.creationTimestamp")),
      ...here.map((object) => timeAt(object, "metadata.deletionTimestamp")),
    ]),
  };
}

/** A move keeps both sides paused from its first copy to its last deletion. */
export const movesAmong = (namesakes: readonly Cluster[]): Move[] =>
  pairsOf(namesakes.filter(({ isPausedWhole }) => isPausedWhole))
    .filter(([a, b]) => relationOf(a, b) === "twin")
    .map(([a, b]) => readMove(a, b));
