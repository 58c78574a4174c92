import { createSerializer, parseAsString } from "nuqs/server";
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ObjectMatch } from "@/lib/api/clusters";
import { clusterPath, clusterUrl } from "./cluster-url";

export const objectUrl = { managementCluster: parseAsString.withDefault(""), key: parseAsString.withDefault("") };

/** In its cluster's tree if that lists it, else on a page of its own. */
export function objectPath({ managementCluster, group, object, cluster }: ObjectMatch): string {
  const key = `${group}/${object}`;
  return cluster
    ? createSerializer(clusterUrl)(clusterPath(clusterIdOf(managementCluster, cluster)), { object: key })
    : createSerializer(objectUrl)("/object", { managementCluster, key });
}
