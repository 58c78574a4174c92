import { refusal } from "@/lib/api/problem";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { Resource } from "@/lib/capi/model/resource";
import { CAPI_GROUP, CLUSTER, isCapiGroup } from "@/lib/capi/names";
import { keyOf, parseDisplayName, type ObjectRef } from "@/lib/kube/identity";

export const noSuchObject = (object: string, managementCluster: string): Error =>
  refusal(404, "Not found", `There is no ${object} in ${managementCluster}`);

export function parseTarget(object: string): Omit<ObjectRef, "group"> {
  const named = parseDisplayName(object);
  if (!named)
    throw refusal(400, "Bad request", `object: expected Kind/namespace/name or Kind//name, and got "${object}"`);
  return named;
}

/** The display form has no group. Where projects share a kind's name, Cluster API's is meant. */
const precedence = (group: string): number => (group === CAPI_GROUP ? 0 : isCapiGroup(group) ? 1 : 2);

export function findTarget(reader: CacheReader, object: string): { target: Resource; cluster?: Cluster } {
  const named = parseTarget(object);
  const { managementCluster, syncStatus } = reader;
  const groups = syncStatus.kinds.filter(({ kind }) => kind === named.kind).map(({ group }) => group);
  const [group = CAPI_GROUP] = groups.sort((a, b) => precedence(a) - precedence(b));
  const ref = { ...named, group };
  if (reader.visibility(ref, ref.namespace) === "unreadable") {
    const problem = syncStatus.problem ?? reader.syncStatusOf(ref, ref.namespace)?.problem;
    throw refusal(
      503,
      "Cannot be read",
      `${object} cannot be read in ${managementCluster}: ${problem?.message ?? "it is still loading"}`,
    );
  }
  const found = reader.get(ref);
  if (!found) throw noSuchObject(object, managementCluster);

  for (const { metadata } of reader.ofKind(CLUSTER).filter(({ metadata }) => metadata.namespace === ref.namespace)) {
    const cluster = readCluster(reader, ref.namespace, metadata.name);
    const target = cluster?.resources.find(({ key }) => key === keyOf(found));
    if (target) return { target, cluster };
  }
  return { target: new Resource(found) };
}
