// The same namespace and name do not prove one cluster: sites built from one template share them, and even endpoints.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { CLUSTER } from "@/lib/capi/names";
import { matchesPattern } from "@/lib/capi/providers";
import { textsAt } from "@/lib/kube/fields";

/** `possible`: nothing tells them apart, and nothing proves that they are one. A guard treats that as a twin. */
type Relation = "twin" | "possible" | "unrelated";

/** Leaves out provider IDs that only repeat a Machine's name, since unrelated clusters can share those. */
function serverIdsOf(cluster: Cluster): string[] {
  const own = cluster.machines.flatMap(({ providerId, name }) =>
    providerId && !providerId.includes(name) ? [providerId] : [],
  );
  const pooled = cluster.workerGroups.flatMap(({ object }) => textsAt(object, "spec.providerIDList"));
  return [...own, ...pooled.filter((id) => !matchesPattern("nameBasedProviderID", id))];
}

export function sharedServers(a: Cluster, b: Cluster): string[] {
  const others = new Set(serverIdsOf(b));
  return serverIdsOf(a).filter((id) => others.has(id));
}

export function relationOf(a: Cluster, b: Cluster): Relation {
  if (sharedServers(a, b).length > 0) return "twin";
  const [ours, theirs] = [a, b].map(({ machines }) => machines.flatMap(({ providerId }) => providerId ?? []));
  const haveOtherMachines = ours?.length && theirs?.length && !ours.some((id) => theirs.includes(id));
  if (haveOtherMachines || (serverIdsOf(a).length > 0 && serverIdsOf(b).length > 0)) return "unrelated";
  if (a.endpoint === undefined || b.endpoint === undefined) return "possible";
  if (a.endpoint !== b.endpoint) return "unrelated";
  return a.isPausedWhole && b.isPausedWhole ? "twin" : "possible";
}

interface Namesakes {
  /** Copies in other management clusters that are, or may be, the same cluster. */
  twins: Cluster[];
  unrelated: Cluster[];
  /** Management clusters that might hold a copy, and cannot be read. */
  unreadable: string[];
}

/** The way out, while a management cluster that might hold a copy cannot be read. */
export const IF_UNREADABLE =
  "Make it readable again. If it is gone for good, and its controllers with it, take its context out of Refloat's config or flags and restart Refloat";

/** The other management clusters: those that can be asked for a namespace's Clusters, and those that cannot. */
export function othersOf(reader: CacheReader, namespace: string): { readable: CacheReader[]; unreadable: string[] } {
  const others = reader.others().filter(({ syncStatus }) => syncStatus.problem?.cause !== "no-cluster-api");
  const isUnreadable = (other: CacheReader) =>
    other.visibility(CLUSTER, namespace) === "unreadable" || other.syncStatus.namespaces?.includes(namespace) === false;
  return {
    readable: others.filter((other) => !isUnreadable(other)),
    unreadable: others.filter(isUnreadable).map(({ managementCluster }) => managementCluster),
  };
}

export function namesakesOf(cluster: Cluster): Namesakes {
  const { namespace, name } = cluster;
  const { readable, unreadable } = othersOf(cluster.reader, namespace);
  const copies = readable.flatMap((reader) => readCluster(reader, namespace, name) ?? []);
  return {
    twins: copies.filter((copy) => relationOf(cluster, copy) !== "unrelated"),
    unrelated: copies.filter((copy) => relationOf(cluster, copy) === "unrelated"),
    unreadable,
  };
}

export const pairsOf = (clusters: readonly Cluster[]): [Cluster, Cluster][] =>
  clusters.flatMap((first, index) => clusters.slice(index + 1).map((second): [Cluster, Cluster] => [first, second]));
