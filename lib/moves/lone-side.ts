import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { Resource } from "@/lib/capi/model/resource";
import { CLUSTER, CLUSTER_CLASS } from "@/lib/capi/names";
import { latest } from "@/lib/kube/time";
import { faultsOf, markedForDeletion } from "./completeness";
import { hasRun, isLeftoverOf } from "./leftovers";
import { areInMove, lastStepIn } from "./move";
import { namesakesOf, relationOf } from "./twins";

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
  const isCopy = !hasRun(cluster) && cluster.machines.some(({ providerId }) => providerId);
  const signs = [
    ...(pause?.manager === "clusterctl" ? ["clusterctl paused it"] : []),
    ...(isCopy ? ["It has no status, although its Machines already have servers"] : []),
  ];
  if (signs.length + markedForDeletion(cluster).length === 0) return undefined;
  // The two sides of a move are diagnosed together. For a leftover, the move is over.
  const lastSeen = cluster.reader
    .others()
    .flatMap((reader) => readCluster(reader, cluster.namespace, cluster.name) ?? []);
  const twins = lastSeen.filter((copy) => relationOf(cluster, copy) !== "unrelated");
  if (twins.some((twin) => areInMove(cluster, twin) || isLeftoverOf(cluster, twin))) return undefined;
  return {
    role: hasRun(cluster) ? "source" : "target",
    signs,
    faults: faultsOf(cluster),
    lastProgress: latest([
      pause?.since,
      lastStepIn(cluster),
      ...cluster.resources.flatMap(({ createdAt, deletingSince }) => [createdAt, deletingSince]),
    ]),
  };
}

// A move pauses every Cluster and every ClusterClass of its namespace, whichever classes the clusters use.

export const isPausedByMove = (cluster: Cluster): boolean =>
  cluster.isPausedWhole &&
  (pauseOf(cluster)?.manager === "clusterctl" ||
    readLoneSide(cluster) !== undefined ||
    namesakesOf(cluster).twins.some((twin) => areInMove(cluster, twin)));

export const clustersIn = (reader: CacheReader, namespace: string): Cluster[] =>
  reader
    .ofKind(CLUSTER)
    .filter(({ metadata }) => metadata.namespace === namespace)
    .flatMap(({ metadata }) => readCluster(reader, namespace, metadata.name) ?? []);

export const classesIn = (reader: CacheReader, namespace: string): Resource[] =>
  reader
    .ofKind(CLUSTER_CLASS)
    .filter(({ metadata }) => metadata.namespace === namespace)
    .map((object) => new Resource(object));
