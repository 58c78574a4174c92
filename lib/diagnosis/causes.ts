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

/** A symptom wherever a rule can say why the Machines are replaced. */
export const LOOP = "remediation-loop";

const CREATION = [
  "infrastructure-error",
  "cloud-conflict",
  "reconcile-error",
  "provisioning-stalled",
  "bootstrap-stalled",
];
const MEMBERS = ["etcd-unhealthy", "control-plane-unhealthy"];
const NODES = ["node-unhealthy", "node-not-joined", "readiness-gate-unmet", ...MEMBERS];
const REMEDIATION = [LOOP, "remediation-blocked"];
/** All that needs the workload cluster's API server. */
const THROUGH_THE_WORKLOAD = [
  "control-plane-removal-stuck",
  ...REMEDIATION,
  ...NODES,
  "drain-blocked",
  "volume-detach-blocked",
  ...ECHOES,
];
const STALLS = [
  "admission-denied",
  ...CREATION,
  "workload-unreachable",
  ...THROUGH_THE_WORKLOAD,
  "hook-blocked",
  "topology-blocked",
];

export const CAUSES: readonly Cause[] = [
  { rule: "webhook-down", explains: ["unreadable", ...STALLS], freezes: true },
  { rule: "provider-down", explains: STALLS, freezes: true },
  { rule: "unreadable", explains: ECHOES },
  { rule: "move-interrupted", explains: ["paused", "missing-reference", ...STALLS], freezes: true },
  { rule: "managed-twice", explains: ["cloud-conflict"] },
  { rule: "duplicate-controllers", explains: ["cloud-conflict"] },
  { rule: "paused", explains: ["missing-reference", ...STALLS], freezes: true },
  { rule: "missing-reference", explains: [...CREATION, LOOP, "topology-blocked", ...ECHOES] },
  { rule: "certificates-expiring", explains: ["workload-unreachable", ...THROUGH_THE_WORKLOAD], freezes: true },
  {
    rule: "admission-denied",
    explains: ["reconcile-error", "provisioning-stalled", "bootstrap-stalled", LOOP, ...ECHOES],
  },
  { rule: "stale-failure", explains: ["infrastructure-error", "unexplained"] },
  { rule: "terminal-failure", explains: [...CREATION, "workload-unreachable", ...NODES, LOOP, ...ECHOES] },
  { rule: "infrastructure-error", explains: [...CREATION, "workload-unreachable", ...NODES, LOOP, ...ECHOES] },
  { rule: "cloud-conflict", explains: [...CREATION.slice(1), LOOP, ...ECHOES] },
  { rule: "reconcile-error", explains: ["provisioning-stalled", "bootstrap-stalled", LOOP, ...ECHOES] },
  {
    rule: "provisioning-stalled",
    explains: ["provisioning-stalled", "bootstrap-stalled", "node-not-joined", LOOP, ...ECHOES],
  },
  // Bootstrap data holds a join token, which the workload cluster issues.
  { rule: "workload-unreachable", explains: ["bootstrap-stalled", ...THROUGH_THE_WORKLOAD], freezes: true },
  { rule: "bootstrap-stalled", explains: [LOOP, ...ECHOES] },
  { rule: "control-plane-removal-stuck", explains: ["remediation-blocked", ...NODES, ...ECHOES] },
  { rule: "remediation-blocked", explains: ["node-unhealthy", ...MEMBERS, "unexplained"] },
  { rule: "node-unhealthy", explains: [...MEMBERS, "readiness-gate-unmet", LOOP, ...ECHOES] },
  { rule: "etcd-unhealthy", explains: ["control-plane-unhealthy", "node-not-joined", LOOP, ...ECHOES] },
  ...["control-plane-unhealthy", "node-not-joined", "readiness-gate-unmet"].map((rule) => ({
    rule,
    explains: [LOOP, ...ECHOES],
  })),
  ...[LOOP, "drain-blocked", "volume-detach-blocked", "hook-blocked", "topology-blocked"].map((rule) => ({
    rule,
    explains: ECHOES,
  })),
  ...ECHOES.slice(0, -1).map((rule, index) => ({ rule, explains: ECHOES.slice(index + 1) })),
];
