import { outgoingMachine, quorumWithout, reportsOfMissingNode } from "@/lib/capi/analysis/removal";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { ControlPlane } from "@/lib/capi/model/control-plane";
import type { Machine } from "@/lib/capi/model/machine";
import type { Membership } from "@/lib/capi/providers/provider";
import { isNotTrue, isTrue, timesOf } from "@/lib/kube/conditions";
import { latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, offer, type Citation, type Detection } from "./rule";
import { machinesAt } from "./stages";

const WAITING = "Waiting for the control plane to remove a member";

/** The provider cannot start before the rollout has, nor before the newest member is healthy. */
function couldStartAt(controlPlane: ControlPlane, outgoing: Machine): number | undefined {
  const others = controlPlane.machines.filter((machine) => machine !== outgoing);
  const healthy = others.flatMap((machine) => controlPlane.memberConditions(machine).filter(isTrue));
  const remediation = outgoing.conditionsOf("OwnerRemediated");
  return latest([controlPlane.lastProgress, ...timesOf(healthy), ...timesOf(remediation)]);
}

function citeProgress(controlPlane: ControlPlane): Citation {
  const { machines, desired, isRollingOut } = controlPlane;
  const doing = isRollingOut ? "Is rolling out" : "Has a member to remove";
  return cite(controlPlane, `${doing}, with ${machines.length} Machines for ${desired} replicas, and none is deleting`);
}

function halfRemoved(controlPlane: ControlPlane, machine: Machine, membership: Membership): Detection {
  const { healthyOthers, members } = quorumWithout(controlPlane, machine);
  return {
    object: machine,
    since: latest([couldStartAt(controlPlane, machine), machine.node.since]),
    lastProgress: controlPlane.lastProgress,
    waiting: WAITING,
    summary: "The control plane cannot remove a Machine whose Node is already gone",
    evidence: [
      cite(
        machine,
        `${machine.name} has lost its Node ${machine.nodeName}; ${healthyOthers} of ${members} members are healthy`,
      ),
      ...citeConditions(machine, [...reportsOfMissingNode(controlPlane, machine), ...machine.node.conditions]),
      citeProgress(controlPlane),
    ],
    advice: `The Node is gone, but the member ${machine.nodeName} may remain: "${membership.listMembers}" shows it. Only the control plane provider's log says why the removal fails, so read that first.`,
    remedies: [
      offer("reconcile-now", controlPlane, "Repair what it names, then wake the controller."),
      offer(
        "retry-control-plane-removal",
        machine,
        "If the member has left and the removal still fails, delete the Machine so that the control plane goes on.",
      ),
    ],
  };
}

function stillMember(controlPlane: ControlPlane, machine: Machine): Detection {
  return {
    object: machine,
    since: couldStartAt(controlPlane, machine),
    lastProgress: latest([controlPlane.lastProgress, controlPlane.availableAt]),
    waiting: WAITING,
    summary: "The control plane does not remove a member, although nothing in the API holds it back",
    evidence: [
      cite(machine, `${machine.name} is next to go and still has its Node; every other member is healthy`),
      citeProgress(controlPlane),
    ],
    advice:
      "The error is only in the control plane provider's log. Repair what it names. Do not delete the Machine: it is still a member, and would leave a dead voter behind.",
    remedies: [offer("reconcile-now", controlPlane, "After the repair, wake the controller.")],
  };
}

function beforeDeletion(cluster: Cluster, controlPlane: ControlPlane, membership: Membership): Detection[] {
  const machine = outgoingMachine(cluster, controlPlane);
  if (!machine) return [];
  if (machine.node.state === "missing") return [halfRemoved(controlPlane, machine, membership)];
  // If another member is unhealthy, the preflight check blocks the removal, and that Machine is the one to repair.
  const others = controlPlane.machines.filter((other) => other !== machine);
  return others.every((other) => controlPlane.passesPreflight(other)) ? [stillMember(controlPlane, machine)] : [];
}

function atCleanupHook(cluster: Cluster, controlPlane: ControlPlane, { cleanupHook }: Membership): Detection[] {
  // The clean-up hook runs last, so any other hook is to blame first.
  return machinesAt(cluster, "pre-terminate-hook")
    .filter(({ machine, deletion }) => machine.parent === controlPlane && deletion.hooks.join() === cleanupHook)
    .map(({ machine, deletion }) => ({
      object: machine,
      since: deletion.since,
      waiting: WAITING,
      // A control plane that is being deleted lets all its members go at once.
      groupKey: controlPlane.isDeleting ? controlPlane.key : undefined,
      summary: {
        one: "The control plane does not finish removing a drained Machine from etcd",
        many: "The control plane does not release its {n} Machines",
      },
      evidence: [
        cite(machine, `Only the hook ${cleanupHook} is left`),
        ...citeConditions(machine, deletion.conditions),
        ...controlPlane.machines
          .filter((other) => other !== machine)
          .flatMap((other) => citeConditions(other, controlPlane.memberConditions(other).filter(isNotTrue))),
      ],
      advice:
        "The provider holds the hook until the member is out of etcd, and only its log says why that fails. Check the health of the other members, and that this one is not etcd's leader. Never remove the hook: that skips the clean-up.",
      remedies: [offer("reconcile-now", controlPlane, "After the repair, wake the controller.")],
    }));
}

export const controlPlaneRemovalStuck = defineRule({
  id: "control-plane-removal-stuck",
  scope: "cluster",
  category: "workload",
  explains: ["remediation-blocked", "node", "control-plane", "generic"],
  log: "control-plane",
  patience: minutes(10),
  detect(cluster) {
    const controlPlane = cluster.controlPlane?.target;
    const membership = controlPlane?.membership;
    if (!controlPlane || !membership) return [];
    const isGoing = cluster.isDeleting || controlPlane.isDeleting;
    return [
      ...(isGoing ? [] : beforeDeletion(cluster, controlPlane, membership)),
      ...atCleanupHook(cluster, controlPlane, membership),
    ];
  },
});
