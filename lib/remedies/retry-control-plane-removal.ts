import { formatDuration } from "@/lib/api/duration";
import type { Guard } from "@/lib/api/plans";
import { count } from "@/lib/api/words";
import { outgoingMachine, quorumWithout, reportsOfMissingNode, wouldStrandMember } from "@/lib/capi/analysis/removal";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { Machine } from "@/lib/capi/model/machine";
import { SUPPORTED_CONTROL_PLANES } from "@/lib/capi/providers";
import { timesOf } from "@/lib/kube/conditions";
import { latest, minutes } from "@/lib/kube/time";
import { connected, inView, noActiveTwin, notDeleting, notPaused } from "./guards";
import { defineRemedy, guard, nameOf, type Situation } from "./remedy";
import { gitOpsWarnings, selfManagementWarnings } from "./warnings";

/** A Node is missing for a moment in every ordinary removal. */
const NODE_GONE_FOR = minutes(5);

interface Member {
  machine: Machine;
  controlPlane: ControlPlane;
  others: Machine[];
}

type MemberGuard = (member: Member, situation: Situation) => Guard;

const nodeIsGone: MemberGuard = ({ machine, controlPlane }, { now }) => {
  const { state, since } = machine.node;
  const reports = reportsOfMissingNode(controlPlane, machine);
  const goneFor = now - (latest([since, ...timesOf(reports)]) ?? now);
  const otherwise =
    state === "healthy" || state === "unhealthy"
      ? "Its Node still exists, so it is still a member"
      : "Nothing shows that it had a Node and lost it";
  return guard(
    "node-gone",
    `Its Node has been missing for ${formatDuration(goneFor)}`,
    state !== "missing" && otherwise,
    state === "missing" && reports.length === 0 && "The control plane provider has not reported its Node missing",
    state === "missing" && goneFor < NODE_GONE_FOR && `Its Node has been missing for only ${formatDuration(goneFor)}`,
  );
};

const quorumHolds: MemberGuard = ({ machine, controlPlane }) => {
  const { members, needed, healthyOthers } = quorumWithout(controlPlane, machine);
  const sum = `${count(healthyOthers, "healthy member remains", "healthy members remain")}, and ${count(members, "member needs", "members need")} ${needed}`;
  return guard("quorum", `Quorum holds: ${sum}`, healthyOthers < needed && `Quorum would be lost: ${sum}`);
};

/** By id, so that each can also be listed as failed for an object that is no member. */
const MEMBER_GUARDS: Record<string, MemberGuard> = {
  outgoing: ({ machine, controlPlane }, { cluster }) =>
    guard(
      "outgoing",
      "It is the Machine that the control plane is trying to remove",
      (!cluster || outgoingMachine(cluster, controlPlane) !== machine) &&
        "The control plane is not trying to remove this Machine",
    ),
  "node-gone": nodeIsGone,
  "no-member-left": ({ machine, controlPlane }) =>
    guard(
      "no-member-left",
      "The provider lists no etcd member that would be left behind",
      wouldStrandMember(controlPlane, machine) &&
        "Its etcd member is not reported missing, and no clean-up hook would remove it",
    ),
  quorum: quorumHolds,
  "others-healthy": ({ controlPlane, others }) =>
    guard(
      "others-healthy",
      "Every other member is healthy",
      ...others.map((other) => !controlPlane.isHealthyMember(other) && `${other.name} is not known to be healthy`),
    ),
  "no-other-change": ({ controlPlane, others }) =>
    guard(
      "no-other-change",
      "No other control plane Machine is joining or deleting",
      ...others.map(({ name, isDeleting, nodeName }) =>
        isDeleting ? `${name} is deleting` : !nodeName && `${name} is still joining`,
      ),
      controlPlane.isRemediating && "The control plane is in the middle of a remediation",
      controlPlane.replicas > controlPlane.machines.length && "The control plane counts more Machines than are visible",
    ),
};

function memberOf({ target: machine, cluster }: Situation): Member | undefined {
  if (!(machine instanceof Machine) || !(machine.parent instanceof ControlPlane)) return undefined;
  const controlPlane = machine.parent;
  const uid = controlPlane.object.metadata.uid;
  const isControlled = machine.object.metadata.ownerReferences?.some(
    (owner) => owner.controller && owner.name === controlPlane.name && (owner.uid ?? uid) === uid,
  );
  if (!isControlled || !controlPlane.membership) return undefined;
  // A control plane Machine that this control plane does not own may vote all the same.
  return {
    machine,
    controlPlane,
    others: cluster?.machines.filter((other) => other.isControlPlane && other !== machine) ?? [],
  };
}

export const retryControlPlaneRemoval = defineRemedy({
  id: "retry-control-plane-removal",
  title: "Retry control plane removal",
  verb: "Delete Machine",
  destructive: true,
  propose(situation) {
    const { target, reader } = situation;
    const member = memberOf(situation);
    const { listMembers, removeMember } = member?.controlPlane.membership ?? {};
    return {
      cost: `Deletes ${nameOf(target)} and its server in ${reader.managementCluster}. This cannot be undone.`,
      guards: [
        guard(
          "member",
          `It belongs to a ${SUPPORTED_CONTROL_PLANES} control plane`,
          !member && `Only a Machine of a ${SUPPORTED_CONTROL_PLANES} control plane can be removed this way`,
        ),
        ...Object.entries(MEMBER_GUARDS).map(([id, check]) =>
          member ? check(member, situation) : guard(id, "", "Cannot be checked for this object"),
        ),
        notPaused(situation, member?.controlPlane),
        notDeleting(situation),
        connected(situation),
        noActiveTwin(situation),
        inView(situation),
      ],
      changes: member ? [{ description: `Delete ${nameOf(target)}`, on: target }] : [],
      warnings: [...selfManagementWarnings(situation), ...gitOpsWarnings(target, "may create it again")],
      acknowledgements: member && [
        {
          id: "member-gone",
          text: `I ran "${listMembers}", and this member is no longer listed. If it was, I removed it with "${removeMember}".`,
        },
      ],
    };
  },
});
