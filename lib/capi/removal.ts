// Where a control plane stands in taking a member out. The rule and the remedy's guards both read it from here.
import { isFalse, type Condition } from "@/lib/kube/conditions";
import { hasAnnotation } from "@/lib/kube/object";
import type { Cluster } from "./cluster";
import type { ControlPlane } from "./control-plane";
import type { Machine } from "./machine";

/**
 * The provider's own report that a member's Node is gone, beside core's. It words a missing Node and a failed
 * component alike (`PodFailed`), so only the message tells them apart.
 */
export function reportsOfMissingNode(controlPlane: ControlPlane, machine: Machine): Condition[] {
  const saysMissing = ({ message = "" }: Condition) =>
    /missing node|node (\S+ )?(does not|doesn't) exist/i.test(message);
  return controlPlane.memberConditions(machine).filter(saysMissing);
}

/** Whether kubeadm's controller has looked for this Machine's etcd member and not found it. */
export const isMemberReportedGone = (machine: Machine): boolean =>
  machine
    .conditionsOf("EtcdMemberHealthy")
    .some((condition) => isFalse(condition) && /missing etcd member/i.test(condition.message ?? ""));

export function hasCleanupHook({ membership }: ControlPlane, machine: Machine): boolean {
  return membership?.cleanupHook !== undefined && hasAnnotation(machine.object, membership.cleanupHook);
}

/** Whether deleting the Machine would leave behind an etcd member that the provider still lists. */
export function wouldStrandMember(controlPlane: ControlPlane, machine: Machine): boolean {
  const listsMembers = controlPlane.memberHealthTypes.includes("EtcdMemberHealthy");
  return listsMembers && !hasCleanupHook(controlPlane, machine) && !isMemberReportedGone(machine);
}

/** The Machine that the provider is trying to take out, while none is deleting yet. */
export function outgoingMachine(cluster: Cluster, controlPlane: ControlPlane): Machine | undefined {
  const { machines, membership } = controlPlane;
  if (!membership || machines.some(({ isDeleting }) => isDeleting)) return undefined;
  // Canonical Kubernetes remediates through the same call, and asks nothing of the other members first.
  const remediated = machines.find(
    (machine) => machine.nodeName && machine.conditionsOf("OwnerRemediated").some(isFalse),
  );
  if (remediated && !membership.cleanupHook && remediated.node.state === "missing") return remediated;
  if (!controlPlane.hasSurplus) return undefined;
  const candidates = controlPlane.nextToRemove(cluster.controlPlaneFailureDomains);
  return candidates.find(({ node }) => node.state === "missing") ?? candidates[0];
}

export interface Quorum {
  /** Machines that have joined, the outgoing one among them: it may still vote. */
  members: number;
  needed: number;
  healthyOthers: number;
}

export function quorumWithout(controlPlane: ControlPlane, outgoing: Machine): Quorum {
  const others = controlPlane.machines.filter((machine) => machine !== outgoing);
  const members = others.filter(({ nodeName }) => nodeName).length + 1;
  const healthyOthers = others.filter((machine) => controlPlane.isHealthyMember(machine)).length;
  return { members, needed: Math.floor(members / 2) + 1, healthyOthers };
}
