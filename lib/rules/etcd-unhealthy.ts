import type { ControlPlane } from "@/lib/capi/control-plane";
import type { Machine } from "@/lib/capi/machine";
import { isFalse, timesOf, type Condition } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { citeConditions, defineRule, type Detection } from "./rule";

/** Unknown means not inspected, which is no statement about etcd. */
const faultsOf = (machine: Machine): Condition[] => machine.conditionsOf("EtcdMemberHealthy").filter(isFalse);

const joining = ({ machines }: ControlPlane): Machine[] => machines.filter(({ nodeName }) => !nodeName);

function onMember(controlPlane: ControlPlane, machine: Machine): Detection {
  const conditions = faultsOf(machine);
  const hasAlarm = conditions.some(({ message }) => /alarm/i.test(message ?? ""));
  return {
    object: machine,
    alike: "members",
    since: latest([earliest(timesOf(conditions)), machine.lastProgress]),
    summary: hasAlarm
      ? "etcd has raised an alarm"
      : { one: "An etcd member is unhealthy", many: "{n} etcd members are unhealthy" },
    evidence: citeConditions(machine, conditions),
    advice: hasAlarm
      ? "One member's alarm is written onto every Machine. For NOSPACE, compact and defragment each member, then disarm the alarm. Replacing Machines will not help: the data is replicated."
      : "Compare etcdctl's member list and endpoint status with the Machines. The control plane changes nothing until etcd is healthy.",
    holdsUp: [machine, ...joining(controlPlane)],
  };
}

function onControlPlane(controlPlane: ControlPlane): Detection[] {
  // A member that is deleting or unhealthy makes the summary False by itself.
  const conditions = controlPlane.conditionsOf("EtcdClusterHealthy").filter(isFalse);
  if (
    conditions.length === 0 ||
    controlPlane.machines.some((machine) => machine.isDeleting || faultsOf(machine).length > 0)
  )
    return [];
  return [
    {
      object: controlPlane,
      // A brief mismatch is normal while a member joins or leaves.
      since: latest([earliest(timesOf(conditions)), ...controlPlane.machines.map(({ createdAt }) => createdAt)]),
      summary: "etcd is unhealthy, or its members do not match the Machines",
      evidence: citeConditions(controlPlane, conditions),
      advice:
        "Compare etcdctl's member list with the Machines. A member without a Machine, or one that never started, blocks every join until it is removed.",
      holdsUp: joining(controlPlane),
    },
  ];
}

export const etcdUnhealthy = defineRule({
  id: "etcd-unhealthy",
  scope: "cluster",
  severity: "critical",
  patience: minutes(10),
  detect(cluster) {
    const controlPlane = cluster.controlPlane?.target;
    if (!controlPlane || cluster.isDeleting) return [];
    // Where the etcd pod itself fails, that is the fault.
    const members = controlPlane.machines.filter(
      (machine) =>
        !machine.isDeleting && faultsOf(machine).length > 0 && !machine.conditionsOf("EtcdPodHealthy").some(isFalse),
    );
    return [...members.map((machine) => onMember(controlPlane, machine)), ...onControlPlane(controlPlane)];
  },
});
