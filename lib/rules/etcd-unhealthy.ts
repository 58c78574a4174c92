import { wasAvailable } from "@/lib/capi/analysis/service-level";
import type { ControlPlane } from "@/lib/capi/model/control-plane";
import type { Machine } from "@/lib/capi/model/machine";
import { conditionTypes, matchesPattern } from "@/lib/capi/providers";
import { isFalse, isTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { citeConditions, defineRule, type Detection } from "./rule";

const [MEMBER, POD] = [conditionTypes("etcdMember"), conditionTypes("etcdPod")];

export const isEtcdHealth = ({ type }: Condition): boolean => /^Etcd.*Health/.test(type);

/** Unknown means that the member could not be inspected. That is a fault too, once its Node is known to be healthy. */
function faultsOf(machine: Machine): Condition[] {
  const conditions = machine.conditionsOf(...MEMBER);
  const failed = conditions.filter(isFalse);
  if (failed.length > 0 || machine.node.state !== "healthy") return failed;
  return conditions.filter(({ reason }) => matchesPattern("inspectionFailedReason", reason));
}

function wordingOf(conditions: Condition[]): Pick<Detection, "summary" | "advice"> {
  if (!conditions.some(isFalse)) {
    return {
      summary: {
        one: "The control plane provider cannot inspect an etcd member",
        many: "The control plane provider cannot inspect {n} etcd members",
      },
      advice:
        "etcd may be down, or only out of the provider's reach: it connects through a port-forward from the API server. Check etcdctl's endpoint status, the etcd certificates and the kubelet's port. Until then the control plane changes nothing.",
    };
  }
  if (conditions.some(({ message }) => /alarm/i.test(message ?? ""))) {
    return {
      summary: "etcd has raised an alarm",
      advice:
        "One member's alarm is written onto every Machine. For NOSPACE, compact and defragment each member, then disarm the alarm. Replacing Machines will not help: the data is replicated.",
    };
  }
  return {
    summary: { one: "An etcd member is unhealthy", many: "{n} etcd members are unhealthy" },
    advice:
      "Compare etcdctl's member list and endpoint status with the Machines. The control plane changes nothing until etcd is healthy.",
  };
}

const joining = ({ machines }: ControlPlane): Machine[] => machines.filter((it) => it.expectsNode && !it.nodeName);

/** While a member joins or leaves, etcd and the new member's components fail their checks for some seconds. */
export function allowingForChange(controlPlane: ControlPlane | undefined, detections: Detection[]): Detection[] {
  if (!controlPlane || detections.length === 0) return detections;
  const isNew = (machine: Machine) => (machine.isModern ? !wasAvailable(machine) : !machine.nodeName);
  const isChanging =
    controlPlane.isRollingOut || controlPlane.scalingConditions.length > 0 || controlPlane.machines.some(isNew);
  return isChanging ? detections.map((it) => ({ ...it, normalUntil: it.since && it.since + minutes(1) })) : detections;
}

function onMember(controlPlane: ControlPlane, machine: Machine): Detection {
  const conditions = faultsOf(machine);
  return {
    ...wordingOf(conditions),
    object: machine,
    groupKey: "members",
    since: latest([earliest(timesOf(conditions)), machine.lastProgress]),
    evidence: citeConditions(machine, conditions),
    blocks: [machine, ...joining(controlPlane)],
  };
}

function onControlPlane(controlPlane: ControlPlane): Detection[] {
  // A member that is deleting or unhealthy makes the summary False by itself.
  const conditions = controlPlane.conditions.filter((it) => isFalse(it) && isEtcdHealth(it));
  const isExplained = (machine: Machine) => machine.isDeleting || faultsOf(machine).length > 0;
  if (conditions.length === 0 || controlPlane.machines.some(isExplained)) return [];
  return [
    {
      object: controlPlane,
      // A brief mismatch is normal while a member joins or leaves.
      since: latest([earliest(timesOf(conditions)), ...controlPlane.machines.map(({ createdAt }) => createdAt)]),
      waiting: joining(controlPlane).length > 0 ? "Waiting for a new etcd member to join" : undefined,
      summary: "etcd is unhealthy, or its members do not match the Machines",
      evidence: citeConditions(controlPlane, conditions),
      advice:
        "Compare etcdctl's member list with the Machines. A member without a Machine, or one that never started, blocks every join until it is removed.",
      blocks: joining(controlPlane),
      alsoBlocks: [controlPlane],
    },
  ];
}

export const etcdUnhealthy = defineRule({
  id: "etcd-unhealthy",
  scope: "cluster",
  category: "control-plane",
  explains: ["control-plane-unhealthy", "node-not-joined", "loop", "generic"],
  log: "control-plane",
  patience: minutes(10),
  hasRecovered: (machine) => machine.nodeName !== undefined && machine.conditionsOf(...MEMBER).every(isTrue),
  detect(cluster) {
    const controlPlane = cluster.controlPlane?.target;
    if (!controlPlane || cluster.isDeleting) return [];
    // A failing etcd Pod is reported by control-plane-unhealthy instead.
    const members = controlPlane.machines.filter(
      (machine) => !machine.isDeleting && faultsOf(machine).length > 0 && !machine.conditionsOf(...POD).some(isFalse),
    );
    // Some providers check etcd from the start, and so call it unhealthy while the first server is still coming up.
    const hasStarted = cluster.isInitialized || controlPlane.machines.some(({ nodeName }) => nodeName);
    return allowingForChange(controlPlane, [
      ...members.map((machine) => onMember(controlPlane, machine)),
      ...(hasStarted ? onControlPlane(controlPlane) : []),
    ]);
  },
});
