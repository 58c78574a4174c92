import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { textAt } from "@/lib/kube/fields";
import { latest } from "@/lib/kube/time";
import { markedForDeletion, missingParts, missingSecrets } from "./completeness";
import { relationOf } from "./twins";

/** One side of a move whose other side is not visible. */
export interface LoneSide {
  role: "source" | "target";
  /** What tells it from a deliberate pause. */
  signs: string[];
  /** Why it is not whole. */
  faults: string[];
  lastProgress?: number;
}

export function readLoneSide(cluster: Cluster): LoneSide | undefined {
  if (!cluster.isPausedWhole) return undefined;
  const pause = pauseOf(cluster);
  const marked = markedForDeletion(cluster).map(
    ({ kind, metadata }) => `${kind} ${metadata.name} is marked delete-for-move`,
  );
  const hasNeverRun = textAt(cluster.object, "status.phase") === undefined;
  const isCopy = hasNeverRun && cluster.machines.some(({ providerId }) => providerId);
  const signs = [
    ...(pause?.manager === "clusterctl" ? ["clusterctl paused it"] : []),
    ...(isCopy ? ["It has no status, although its Machines already have servers"] : []),
  ];
  if (signs.length + marked.length === 0) return undefined;
  // A paused twin is diagnosed together with this side. A running twin means that the move is over, and this is a
  // leftover.
  const lastSeen = cluster.reader
    .others()
    .flatMap((reader) => readCluster(reader, cluster.namespace, cluster.name) ?? []);
  const twins = lastSeen.filter((copy) => relationOf(cluster, copy) !== "unrelated");
  if (twins.some((twin) => !twin.isPausedWhole || relationOf(cluster, twin) === "twin")) return undefined;
  return {
    role: hasNeverRun ? "target" : "source",
    signs,
    faults: [...marked, ...missingParts(cluster), ...(missingSecrets(cluster) ?? [])],
    lastProgress: latest([
      pause?.since,
      ...cluster.resources.flatMap(({ createdAt, deletingSince }) => [createdAt, deletingSince]),
    ]),
  };
}
