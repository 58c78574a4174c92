import type { ClusterId } from "./clusters";

/** Findings and records name a cluster as `namespace/name`. What is absent comes out empty. */
export function clusterIdOf(
  managementCluster: string,
  cluster = "",
): Record<"managementCluster" | "namespace" | "name", string> {
  const [namespace = "", name = ""] = cluster.split("/");
  return { managementCluster, namespace, name };
}

/** Leaves out the other fields of whatever names a cluster. */
export function onlyClusterId({ managementCluster, namespace, name }: ClusterId): ClusterId {
  return { managementCluster, namespace, name };
}

export const clusterKey = ({ managementCluster, namespace, name }: ClusterId): string =>
  `${managementCluster}/${namespace}/${name}`;

export const sameCluster = (a: ClusterId, b: ClusterId): boolean =>
  a.managementCluster === b.managementCluster && a.namespace === b.namespace && a.name === b.name;
