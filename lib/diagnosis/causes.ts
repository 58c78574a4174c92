// The order of causes, deepest first. A rule explains another only where repairing its fault would clear the other's.

export interface Cause {
  rule: string;
  /** Later rules, or its own, whose detections fold under this one where they lie within what it holds up. */
  explains: readonly string[];
  /** It stops controllers. So it explains only what stalled after it began: an older fault is still there afterwards. */
  freezes?: boolean;
}

/** These also fold under a cause that lies below them: they may only report that something further down is late. */
export const ECHOES: readonly string[] = ["finalizer-blocked", "not-reconciled", "rollout-stalled", "unexplained"];

const CREATION = ["infrastructure-error", "cloud-conflict", "provisioning-stalled", "bootstrap-stalled"];
const MEMBERS = ["etcd-unhealthy", "control-plane-unhealthy"];
const NODES = ["node-unhealthy", "node-not-joined", ...MEMBERS];
const REMEDIATION = ["remediation-loop", "remediation-blocked"];
/** All that needs the workload cluster's API server. */
const THROUGH_THE_WORKLOAD = [
  "control-plane-removal-stuck",
  ...REMEDIATION,
  ...NODES,
  "drain-blocked",
  "volume-detach-blocked",
  ...ECHOES,
];
const STALLS = [...CREATION, "workload-unreachable", ...THROUGH_THE_WORKLOAD, "hook-blocked", "topology-blocked"];

export const CAUSES: readonly Cause[] = [
  { rule: "webhook-down", explains: ["unreadable", ...STALLS], freezes: true },
  { rule: "provider-down", explains: STALLS, freezes: true },
  { rule: "unreadable", explains: ECHOES },
  { rule: "move-interrupted", explains: ["paused", "missing-reference", ...STALLS], freezes: true },
  { rule: "managed-twice", explains: ["cloud-conflict"] },
  { rule: "duplicate-controllers", explains: ["cloud-conflict"] },
  { rule: "paused", explains: ["missing-reference", ...STALLS], freezes: true },
  { rule: "missing-reference", explains: [...CREATION, "remediation-loop", "topology-blocked", ...ECHOES] },
  { rule: "certificates-expiring", explains: ["workload-unreachable", ...THROUGH_THE_WORKLOAD], freezes: true },
  { rule: "stale-failure", explains: ["infrastructure-error", "unexplained"] },
  { rule: "terminal-failure", explains: [...CREATION, "workload-unreachable", ...NODES, ...ECHOES] },
  { rule: "infrastructure-error", explains: [...CREATION, "workload-unreachable", ...NODES, ...ECHOES] },
  { rule: "cloud-conflict", explains: [...CREATION.slice(1), ...ECHOES] },
  {
    rule: "provisioning-stalled",
    explains: ["provisioning-stalled", "bootstrap-stalled", "node-not-joined", ...ECHOES],
  },
  // Bootstrap data holds a join token, which the workload cluster issues.
  { rule: "workload-unreachable", explains: ["bootstrap-stalled", ...THROUGH_THE_WORKLOAD], freezes: true },
  { rule: "bootstrap-stalled", explains: ECHOES },
  { rule: "control-plane-removal-stuck", explains: ["remediation-blocked", ...NODES, ...ECHOES] },
  { rule: "remediation-loop", explains: ["node-not-joined", ...ECHOES] },
  { rule: "remediation-blocked", explains: ["node-unhealthy", ...MEMBERS, "unexplained"] },
  { rule: "node-unhealthy", explains: [...MEMBERS, ...ECHOES] },
  { rule: "etcd-unhealthy", explains: ["control-plane-unhealthy", "node-not-joined", ...ECHOES] },
  ...[
    "control-plane-unhealthy",
    "node-not-joined",
    "drain-blocked",
    "volume-detach-blocked",
    "hook-blocked",
    "topology-blocked",
  ].map((rule) => ({ rule, explains: ECHOES })),
  ...ECHOES.slice(0, -1).map((rule, index) => ({ rule, explains: ECHOES.slice(index + 1) })),
];
