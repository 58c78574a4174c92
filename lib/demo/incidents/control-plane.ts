import type { ClusterDraft, MachineDraft } from "../cluster-draft";
import { set } from "../draft";
import { addMachine, KCP_CLEANUP_HOOK, KUBEADM_MEMBER_CONDITIONS } from "../machine";
import { holdDeletion } from "./deletion";
import { loseNode } from "./nodes";

/** Kubernetes cannot skip a minor version. */
const nextVersion = ({ options }: ClusterDraft): string =>
  options.version.startsWith("v1.32.") ? "v1.33.4" : "v1.34.3";

/** Starts an upgrade. With surge, the first new Machine has joined by now. */
export function upgradeControlPlane(
  draft: ClusterDraft,
  ago: number,
  { surge = 1, version = nextVersion(draft) } = {},
): void {
  const { controlPlane, members } = draft;
  const strategy = draft.oldStatus(controlPlane) === "status" ? "spec.rolloutStrategy" : "spec.rollout.strategy";
  set(controlPlane, { "spec.version": version, [`${strategy}.rollingUpdate.maxSurge`]: surge });
  if (draft.options.controlPlane === "Kubeadm") set(controlPlane, { [`${strategy}.type`]: "RollingUpdate" });
  const message = `Rolling ${members.length} replicas with outdated spec (${surge} replicas up to date)`;
  const rolling = (...types: string[]) => types.map((type) => `${type}=False/RollingUpdateInProgress`);
  draft.oldConditions(controlPlane, rolling("Ready", "MachinesSpecUpToDate"), { ago, message });
  draft.oldConditions(draft.cluster, rolling("Ready", "ControlPlaneReady"), { ago, message });
  draft.newConditions(controlPlane, ["RollingOut=True/RollingOut"], { ago });
  if (surge > 0) addMachine(draft, controlPlane, { age: ago, version });
  draft.count(controlPlane, { replicas: members.length, upToDate: surge });
}

/** The oldest member and its Node are gone, but the call ended in an error, so its Machine was never deleted. */
export function halfRemoveMember(draft: ClusterDraft, ago: number): void {
  upgradeControlPlane(draft, ago, { surge: 0 });
  loseNode(draft, draft.member(), ago);
}

export function holdAtCleanupHook(draft: ClusterDraft, ago: number): void {
  upgradeControlPlane(draft, ago);
  const message = `Waiting for pre-terminate hooks to succeed (hooks: ${KCP_CLEANUP_HOOK})`;
  holdDeletion(draft, draft.member(), "preTerminate", ago, message);
  const deleting = KUBEADM_MEMBER_CONDITIONS.map((type) => `${type}=False/Deleting`);
  draft.oldConditions(draft.member().machine, deleting, { ago, severity: "Info" });
  draft.newConditions(draft.member().machine, deleting, { ago, message: "Machine is deleting" });
}

export function failComponent(
  draft: ClusterDraft,
  { machine }: MachineDraft,
  type: string,
  message: string,
  ago: number,
): void {
  const isEtcdMember = type === "EtcdMemberHealthy";
  draft.oldConditions(machine, [`${type}=False/${isEtcdMember ? "EtcdMemberUnhealthy" : "PodFailed"}`], {
    ago,
    message,
    severity: "Error",
  });
  draft.newConditions(machine, [`${type}=False/${isEtcdMember ? "NotHealthy" : "Failed"}`], { ago, message });
  const summary = isEtcdMember ? "EtcdClusterHealthy" : "ControlPlaneComponentsHealthy";
  draft.oldConditions(draft.controlPlane, [`${summary}=False/Unhealthy`], { ago, severity: "Error" });
}

export function fillEtcd(draft: ClusterDraft, ago: number): void {
  for (const member of draft.members)
    failComponent(draft, member, "EtcdMemberHealthy", "Etcd member reports alarm:NOSPACE", ago);
}

/** A negative time lies in the past. */
export function expireCertificates(draft: ClusterDraft, within: number): void {
  for (const { machine } of draft.members) set(machine, { "status.certificatesExpiryDate": draft.ago(-within) });
}
