import { Cluster } from "../model/cluster";
import { Machine } from "../model/machine";
import { MachineGroup } from "../model/machine-group";
import type { Resource } from "../model/resource";
import { connectionOf } from "./connection";

/** The Machine or group that a provider's object serves. */
export const hostOf = (resource: Resource): Machine | MachineGroup | undefined =>
  resource.ownerChain.find((ancestor) => ancestor instanceof Machine || ancestor instanceof MachineGroup);

/** Whether it is the cluster's infrastructure or control plane, or lies below one of them. */
export function isVital(resource: Resource): boolean {
  const [part, cluster] = resource.ownerChain.slice(-2);
  return cluster instanceof Cluster && [cluster.infrastructure?.target, cluster.controlPlane?.target].includes(part);
}

/** The objects that cannot make progress while this one is at fault. Each stands for its whole subtree. */
export function blockedBy(resource: Resource): Resource[] {
  const cluster = resource.ownerChain.at(-1);
  const host = hostOf(resource);
  if (!(cluster instanceof Cluster) || !isVital(resource)) return [host ?? resource];
  if (!cluster.isInitialized || connectionOf(cluster).state === "down") return [cluster];
  return host ? [host] : [resource, ...cluster.machines.filter(({ hasInfrastructure }) => !hasInfrastructure)];
}
