import { bootstrapStalled } from "./bootstrap-stalled";
import { certificatesExpiring } from "./certificates-expiring";
import { controlPlaneRemovalStuck } from "./control-plane-removal-stuck";
import { controlPlaneUnhealthy } from "./control-plane-unhealthy";
import { drainBlocked } from "./drain-blocked";
import { etcdUnhealthy } from "./etcd-unhealthy";
import { finalizerBlocked } from "./finalizer-blocked";
import { hookBlocked } from "./hook-blocked";
import { infrastructureError } from "./infrastructure-error";
import { missingReference } from "./missing-reference";
import { nodeNotJoined } from "./node-not-joined";
import { nodeUnhealthy } from "./node-unhealthy";
import { notReconciled } from "./not-reconciled";
import { paused } from "./paused";
import { provisioningStalled } from "./provisioning-stalled";
import { remediationBlocked } from "./remediation-blocked";
import { remediationLoop } from "./remediation-loop";
import { rolloutStalled } from "./rollout-stalled";
import type { Rule } from "./rule";
import { staleFailure } from "./stale-failure";
import { terminalFailure } from "./terminal-failure";
import { topologyBlocked } from "./topology-blocked";
import { unexplained } from "./unexplained";
import { unlisted, unreadable } from "./unreadable";
import { volumeDetachBlocked } from "./volume-detach-blocked";
import { workloadUnreachable } from "./workload-unreachable";

export const RULES: readonly Rule[] = [
  bootstrapStalled,
  certificatesExpiring,
  controlPlaneRemovalStuck,
  controlPlaneUnhealthy,
  drainBlocked,
  etcdUnhealthy,
  finalizerBlocked,
  hookBlocked,
  infrastructureError,
  missingReference,
  nodeNotJoined,
  nodeUnhealthy,
  notReconciled,
  paused,
  provisioningStalled,
  remediationBlocked,
  remediationLoop,
  rolloutStalled,
  staleFailure,
  terminalFailure,
  topologyBlocked,
  unexplained,
  unlisted,
  unreadable,
  volumeDetachBlocked,
  workloadUnreachable,
];

export const RULE_IDS: readonly string[] = [...new Set(RULES.map(({ id }) => id))];
