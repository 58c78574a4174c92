// A move pauses every Cluster and every ClusterClass of its namespace, whichever classes the clusters use.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { Resource } from "@/lib/capi/model/resource";
import { CLUSTER, CLUSTER_CLASS } from "@/lib/capi/names";
import { readLoneSide } from "./lone-side";
import { areInMove } from "./move";
import { namesakesOf } from "./twins";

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
