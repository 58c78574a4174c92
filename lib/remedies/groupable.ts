import { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { Machine } from "@/lib/capi/model/machine";
import { MachineDeployment } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import type { Remedy } from "./remedy";

const isWorker = (resource: Resource): boolean => resource instanceof Machine && resource.role === "worker";

const holdsControlPlane = (resource: Resource): boolean =>
  resource instanceof Cluster ||
  resource instanceof ControlPlane ||
  (resource instanceof Machine && !isWorker(resource));

/**
 * Whatever deletes a control plane Machine, or lets its deletion go on, is confirmed one by one. So a destructive remedy
 * may run in a group only on what is known to be workers, and any other only where no such deletion is waiting.
 */
export function isGroupable({ id, destructive }: Remedy, target: Resource): boolean {
  if (destructive) return target instanceof MachineDeployment || isWorker(target);
  const affected = [...target.ownerChain, ...target.subtree];
  return id === "pause" || !affected.some((resource) => resource.isDeleting && holdsControlPlane(resource));
}
