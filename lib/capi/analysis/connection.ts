import { isTrue, type Condition } from "@/lib/kube/conditions";
import type { Cluster } from "../model/cluster";

export interface WorkloadConnection {
  /** `unproven`: there is no probe, and no count of ready Nodes either. */
  state: "up" | "down" | "unproven";
  probe?: Condition;
}

/**
 * Whether the controllers reach the workload cluster's API server. Before Cluster API v1.9 no condition says so:
 * the old ones stay True, while the ready counters, which count Nodes, drop to zero everywhere.
 */
export function connectionOf(cluster: Cluster): WorkloadConnection {
  const [probe] = cluster.conditionsOf("RemoteConnectionProbe");
  if (probe) return { state: isTrue(probe) ? "up" : "down", probe };
  const { groups } = cluster;
  if (groups.some(({ ready }) => ready > 0)) return { state: "up" };
  const joined = cluster.machines.filter(({ nodeName, isDeleting }) => nodeName && !isDeleting);
  const counted = groups.some(({ replicas }) => replicas > 0);
  const nodesLookFine =
    joined.length > 0 && joined.every(({ node }) => node.state === "healthy" || node.state === "uninspected");
  return { state: counted && nodesLookFine ? "down" : "unproven" };
}
