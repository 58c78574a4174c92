import { Machine } from "@/lib/capi/model/machine";
import { MachineDeployment } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import type { Remedy } from "./remedy";

/**
 * Whatever deletes a control plane Machine, or hastens its deletion, is confirmed one by one. So a destructive remedy
 * may run in a group only on what is known to be workers.
 */
export const isGroupable = ({ destructive }: Remedy, target: Resource): boolean =>
  !destructive || target instanceof MachineDeployment || (target instanceof Machine && target.role === "worker");
