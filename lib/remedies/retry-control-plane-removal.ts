import { quote } from "shlex";
import { formatDuration } from "@/lib/api/duration";
import type { Guard, Plan } from "@/lib/api/plans";
import { count } from "@/lib/api/words";
import { fateOfMember, outgoingMachine, quorumWithout, reportsOfMissingNode } from "@/lib/capi/analysis/removal";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { Machine } from "@/lib/capi/model/machine";
import { SUPPORTED_CONTROL_PLANES } from "@/lib/capi/providers";
import { timesOf } from "@/lib/kube/conditions";
import { nameOf } from "@/lib/kube/identity";
import { latest, minutes } from "@/lib/kube/time";
import { staticPodFaults } from "@/lib/workloads/explanations";
import type { WorkloadReading } from "@/lib/workloads/workload";
import { connected, inView, noActiveTwin, notDeleting, notPaused, successorCanCome } from "./guards";
import { machineDeleted, REPLACEMENT_TAKES, successorReady } from "./milestones";
import { defineRemedy, guard, tooEarly, type Subject } from "./remedy";
import { gitOpsWarnings, hookWarnings, selfManagementWarnings } from "./warnings";

/** A Node is missing for a moment in every ordinary removal. */
const NODE_GONE_FOR = minutes(5);

interface Member {
  machine: Machine;
  controlPlane: ControlPlane;
  others: Machine[];
}

type MemberGuard = (member: Member, subject: Subject) => Guard;

const nodeIsGone: MemberGuard = ({ machine, controlPlane }) => {
  const { state } = machine.node;
  const otherwise =
    state === "healthy" || state === "unhealthy"
      ? "Its Node still exists, so it is still a member"
      : "Nothing shows that it had a Node and lost it";
  return guard(
    "node-gone",
    `Its Node ${machine.nodeName} is gone`,
    state !== "missing" && otherwise,
    state === "missing" &&
      reportsOfMissingNode(controlPlane, machine).length === 0 &&
      "The control plane provider has not reported its Node missing",
  );
};

function overdue(member: Member | undefined, now: number): Guard {
  if (member?.machine.node.state !== "missing") return guard("overdue", "", "Its Node is not reported missing");
  const { machine, controlPlane } = member;
  const goneAt = latest([machine.node.since, ...timesOf(reportsOfMissingNode(controlPlane, machine))]) ?? now;
  const goneFor = formatDuration(now - goneAt);
  return guard(
    "overdue",
    `Its Node has been missing for ${goneFor}`,
    tooEarly(`Its Node has been missing for only ${goneFor}`, goneAt + NODE_GONE_FOR - now),
  );
}

const noMemberLeft: MemberGuard = ({ machine, controlPlane }) => {
  const fate = fateOfMember(controlPlane, machine);
  const detail = {
    gone: `The provider reports that the etcd member ${machine.nodeName} has left`,
    "cleaned-up": `The provider's clean-up hook will remove the etcd member ${machine.nodeName}`,
    stranded: `The etcd member ${machine.nodeName} is not reported missing, and no clean-up hook would remove it`,
    unknown: `Not checked: whether the member ${machine.nodeName} has left. The provider does not report its members`,
  }[fate];
  return { id: "no-member-left", passed: fate !== "stranded", detail, ...(fate === "unknown" && { unchecked: true }) };
};

const quorumHolds: MemberGuard = ({ machine, controlPlane }) => {
  const { members, needed, healthyOthers } = quorumWithout(controlPlane, machine);
  const sum = `${count(healthyOthers, "healthy member remains", "healthy members remain")}, and ${count(members, "member needs", "members need")} ${needed}`;
  return guard("quorum", `Quorum holds: ${sum}`, healthyOthers < needed && `Quorum would be lost: ${sum}`);
};

/** The guards on a member, by id, so that each can also be listed as failed for an object that is no member. */
const MEMBER_GUARDS: Record<string, MemberGuard> = {
  outgoing: ({ machine, controlPlane }, { cluster }) =>
    guard(
      "outgoing",
      "It is the Machine that the control plane is trying to remove",
      (!cluster || outgoingMachine(cluster, controlPlane) !== machine) &&
        "The control plane is not trying to remove this Machine",
    ),
  "node-gone": nodeIsGone,
  "no-member-left": noMemberLeft,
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

function memberOf({ target: machine, cluster }: Subject): Member | undefined {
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

/** The Machines' conditions are what a controller last saw. This is what the workload cluster says now. */
function seenInWorkload({ machine, others }: Member, { workload, problem }: WorkloadReading): Guard {
  const id = "seen-in-workload";
  if (!workload)
    return { id, passed: true, unchecked: true, detail: `Not checked in the workload cluster: ${problem}` };
  const own = workload.nodes.find(
    ({ name, providerId }) => name === machine.nodeName || (providerId && providerId === machine.providerId),
  );
  return guard(
    id,
    "The workload cluster shows that its Node is gone, and that the other members run",
    own && `The workload cluster still has its Node ${own.name}`,
    ...others.flatMap((other) => [
      !workload.nodes.some(({ name, isReady }) => name === other.nodeName && isReady) &&
        `The Node of ${other.name} is not Ready`,
      ...staticPodFaults(other, workload).map(({ object, detail }) => `${object}: ${detail}`),
    ]),
  );
}

const nodeGone = ({ machine }: Member): Plan["acknowledgements"][number] => ({
  id: "node-gone",
  text: `I looked in the workload cluster myself. The Node ${machine.nodeName} is gone, and the other members run.`,
});

function leaderWarnings({ machine, controlPlane }: Member): string[] {
  const { showLeader, cleanupHook } = controlPlane.membership ?? {};
  if (!showLeader || fateOfMember(controlPlane, machine) !== "cleaned-up") return [];
  return [
    `If ${machine.nodeName} is still etcd's leader, the provider cannot reach it to move the leadership, and the deletion only hangs at the hook ${cleanupHook}. "${showLeader}" shows the leader.`,
  ];
}

function memberGone({ machine, controlPlane }: Member): Plan["acknowledgements"] {
  const { nodeName = machine.name } = machine;
  const { listMembers, removeMember } = controlPlane.membership ?? {};
  const text = `I ran "${listMembers}", and the member ${nodeName} is no longer listed. If it was, I removed it with "${removeMember?.(quote(nodeName))}".`;
  return [{ id: "member-gone", text }];
}

export const retryControlPlaneRemoval = defineRemedy({
  id: "retry-control-plane-removal",
  title: "Retry control plane removal",
  verb: "Delete Machine",
  destructive: true,
  readsWorkload: true,
  preconditions: {
    caution: (name) => `Do not delete ${name} as things stand`,
    check(subject) {
      const member = memberOf(subject);
      return [
        guard(
          "member",
          `It belongs to a ${SUPPORTED_CONTROL_PLANES} control plane`,
          !member && `Only a Machine of a ${SUPPORTED_CONTROL_PLANES} control plane can be removed this way`,
        ),
        ...Object.entries(MEMBER_GUARDS).map(([id, check]) =>
          member ? check(member, subject) : guard(id, "", "Cannot be checked for this object"),
        ),
        notPaused(subject, member?.controlPlane),
        notDeleting(subject),
        connected(subject),
        noActiveTwin(subject),
      ];
    },
  },
  propose(situation) {
    const { target, reader, now, workloadReading } = situation;
    const member = memberOf(situation);
    const seen = member && workloadReading && seenInWorkload(member, workloadReading);
    return {
      cost: `Deletes ${nameOf(target)} and its server in ${reader.managementCluster}. This cannot be undone.`,
      guards: [overdue(member, now), ...(seen ? [seen] : []), successorCanCome(situation), inView(situation)],
      changes: member ? [{ description: `Delete ${nameOf(target)}`, on: target }] : [],
      takes: REPLACEMENT_TAKES,
      warnings: [
        ...(member ? [...leaderWarnings(member), ...hookWarnings(situation, [member.machine])] : []),
        ...selfManagementWarnings(situation),
        ...gitOpsWarnings(target, "may create it again"),
      ],
      acknowledgements: member && [...memberGone(member), ...(seen?.unchecked ? [nodeGone(member)] : [])],
    };
  },
  progress: (aftermath) => [machineDeleted(aftermath), ...successorReady(aftermath)],
});
