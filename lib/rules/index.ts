import { addonFailed, addonUnusable } from "./addon-failed";
import { addressPoolExhausted } from "./address-pool-exhausted";
import { admissionDenied } from "./admission-denied";
import { belowAutoscalerMinimum } from "./below-autoscaler-minimum";
import { bootstrapStalled } from "./bootstrap-stalled";
import type { Category } from "./categories";
import { certificatesExpiring } from "./certificates-expiring";
import { cloudConflict } from "./cloud-conflict";
import { controlPlaneRemovalStuck } from "./control-plane-removal-stuck";
import { controlPlaneUnhealthy } from "./control-plane-unhealthy";
import { drainBlocked } from "./drain-blocked";
import { duplicateControllers } from "./duplicate-controllers";
import { etcdUnhealthy } from "./etcd-unhealthy";
import { extensionDown } from "./extension-down";
import { finalizerBlocked } from "./finalizer-blocked";
import { hookBlocked } from "./hook-blocked";
import { infrastructureError } from "./infrastructure-error";
import { kubeletVersionMismatch } from "./kubelet-version-mismatch";
import { managedTwice } from "./managed-twice";
import { missingReference } from "./missing-reference";
import { moveInterrupted, moveInterruptedHere } from "./move-interrupted";
import { moveLeavesBehind } from "./move-leaves-behind";
import { nodeNotJoined } from "./node-not-joined";
import { nodeUnhealthy } from "./node-unhealthy";
import { notConverging } from "./not-converging";
import { notReconciled } from "./not-reconciled";
import { orphaned } from "./orphaned";
import { paused } from "./paused";
import { providerDown } from "./provider-down";
import { providerNotInstalled } from "./provider-not-installed";
import { provisioningStalled } from "./provisioning-stalled";
import { readinessGateUnmet } from "./readiness-gate-unmet";
import { reconcileError } from "./reconcile-error";
import { remediationBlocked } from "./remediation-blocked";
import { remediationLoop } from "./remediation-loop";
import { rolloutStalled } from "./rollout-stalled";
import type { Rule, RuleScope } from "./rule";
import { staleFailure } from "./stale-failure";
import { storedVersionStale } from "./stored-version-stale";
import { terminalFailure } from "./terminal-failure";
import { topologyBlocked } from "./topology-blocked";
import { unexplained } from "./unexplained";
import { unmanagedMachines } from "./unmanaged-machines";
import { unlisted, unreadable } from "./unreadable";
import { volumeDetachBlocked } from "./volume-detach-blocked";
import { webhookCallFails, webhookDown } from "./webhook-down";
import { workloadUnreachable } from "./workload-unreachable";

const DEFINED = [
  addonFailed,
  addonUnusable,
  addressPoolExhausted,
  admissionDenied,
  belowAutoscalerMinimum,
  bootstrapStalled,
  certificatesExpiring,
  cloudConflict,
  controlPlaneRemovalStuck,
  controlPlaneUnhealthy,
  drainBlocked,
  duplicateControllers,
  etcdUnhealthy,
  extensionDown,
  finalizerBlocked,
  hookBlocked,
  infrastructureError,
  kubeletVersionMismatch,
  managedTwice,
  missingReference,
  moveInterrupted,
  moveInterruptedHere,
  moveLeavesBehind,
  nodeNotJoined,
  nodeUnhealthy,
  notConverging,
  notReconciled,
  orphaned,
  paused,
  providerDown,
  providerNotInstalled,
  provisioningStalled,
  readinessGateUnmet,
  reconcileError,
  remediationBlocked,
  remediationLoop,
  rolloutStalled,
  staleFailure,
  storedVersionStale,
  terminalFailure,
  topologyBlocked,
  unexplained,
  unmanagedMachines,
  unreadable,
  unlisted,
  volumeDetachBlocked,
  webhookDown,
  webhookCallFails,
  workloadUnreachable,
];

export type RuleId = (typeof DEFINED)[number]["id"];

/** This type is what rejects a misspelt id or category in a rule's `explains`. */
export const RULES: readonly Rule<RuleScope, RuleId, RuleId | Category>[] = DEFINED;

export const RULE_IDS: readonly RuleId[] = [...new Set(RULES.map(({ id }) => id))];

/** Where one id is defined for two scopes, this gives the first definition. */
const BY_ID = new Map<string, Rule>(RULES.toReversed().map((rule) => [rule.id, rule]));

/** Nothing for an id that a stored record has and this release does not. */
export const ruleOf = (id: string): Rule | undefined => BY_ID.get(id);
