// A rule names its own category, and what it explains by category or by id. So a new rule needs no edit to others.

export type Category =
  /** A server, its bootstrap data or the cluster's infrastructure is not made. */
  | "provisioning"
  | "node"
  /** etcd or a component on a control plane Machine. */
  | "control-plane"
  /** Machines are replaced again and again. An error on the newest of them is the cause, however young it is. */
  | "loop"
  /** Other work that needs the workload cluster's API server, such as a drain. */
  | "workload"
  /** Other work that needs only running controllers, such as applying a topology. */
  | "reconcile"
  /** It only reports that something is late, as rollout-stalled does, so it folds under a finding below its object. */
  | "generic"
  | "pause"
  /** The Providers page lists these. */
  | "provider";

export const NEEDS_WORKLOAD_CLUSTER = ["node", "control-plane", "loop", "workload", "generic"] as const;

export const NEEDS_CONTROLLERS = ["provisioning", "reconcile", ...NEEDS_WORKLOAD_CLUSTER] as const;
