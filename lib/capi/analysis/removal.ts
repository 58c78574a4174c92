// How far a control plane has got with removing a member. Shared by the rule and the remedy's guards.
import { isFalse, type Condition } from "@/lib/kube/conditions";
import { hasAnnotation } from "@/lib/kube/object";
import type { Cluster } from "../model/cluster";
import type { ControlPlane } from "../model/control-plane";
import type { Machine } from "../model/machine";
import { conditionTypes, matchesPattern } from "../providers";

/** A failed Pod has the same reason, so the message decides. */
const saysNodeIsMissing = ({ message = "" }: Condition): boolean =>
  /missing node|node (\S+ )?(does not|doesn't) exist/i.test(message);

/** The provider's conditions that say the Node is gone. */
export const reportsOfMissingNode = (controlPlane: ControlPlane, machine: Machine): Condition[] =>
  controlPlane.memberConditions(machine).filter(saysNodeIsMissing);

/** The provider does not find a Node that Cluster API sees to be healthy, so it is the provider that is wrong. */
export const missesHealthyNode = ({ node }: Machine, condition: Condition): boolean =>
  node.state === "healthy" && saysNodeIsMissing(condition);

/**
 * What would become of a Machine's etcd member if the Machine were deleted. `gone`: it has left already. `cleaned-up`:
 * the provider would remove it. `stranded`: it would stay. `unknown`: the provider reports nothing about its members.
 */
export function fateOfMember(
  { membership, memberHealthTypes }: ControlPlane,
  machine: Machine,
): "gone" | "cleaned-up" | "stranded" | "unknown" {
  const types = conditionTypes("etcdMember").filter((type) => memberHealthTypes.includes(type));
  if (types.length === 0) return "unknown";
  const failing = machine.conditionsOf(...types).filter(isFalse);
  if (failing.some(({ message }) => matchesPattern("missingMemberMessage", message))) return "gone";
  return membership?.cleanupHook && hasAnnotation(machine.object, membership.cleanupHook) ? "cleaned-up" : "stranded";
}

/** The Machine that the provider is trying to take out, while none is deleting yet. */
export function outgoingMachine(cluster: Cluster, controlPlane: ControlPlane): Machine | undefined {
  const { machines, membership } = controlPlane;
  if (!membership || machines.some(({ isDeleting }) => isDeleting)) return undefined;
  // A provider without a clean-up hook also removes the member first when it remediates, with no preflight check.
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
