import { listNames } from "@/lib/api/words";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import type { Machine } from "@/lib/capi/model/machine";
import { isNotTrue, timesOf } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";

/** A control plane provider adds its members' health as gates, and other rules are about those. */
function gatesOf(machine: Machine): Machine["unmetGates"] {
  const members = machine.parent instanceof ControlPlane ? machine.parent.memberHealthTypes : [];
  return machine.unmetGates.filter(({ type }) => !members.includes(type));
}

function toDetections(machine: Machine): Detection[] {
  const gates = gatesOf(machine);
  if (gates.length === 0 || machine.isDeleting || machine.node.state !== "healthy") return [];
  const unready = machine.conditionsOf("Ready").filter(isNotTrue);
  if (unready.length === 0) return [];
  const names = listNames(gates.map(({ type }) => type));
  return [
    {
      object: machine,
      groupKey: machine.isControlPlane ? "control plane" : "workers",
      since: latest([earliest(timesOf(unready)), machine.node.since]),
      waiting: `Waiting for the readiness gate ${names}`,
      summary: {
        one: `The readiness gate ${names} keeps a Machine from being Ready`,
        many: `The readiness gate ${names} keeps {n} Machines from being Ready`,
      },
      evidence: gates.map(({ type, condition }) =>
        cite(machine, condition ?? `spec.readinessGates asks for the condition ${type}, and nothing has set it`),
      ),
      advice:
        "Find the controller that should set this condition on the Machine, and read its log. If there is none, remove the gate from the group or its ClusterClass. A new Machine would wait in the same way.",
    },
  ];
}

export const readinessGateUnmet = defineRule({
  id: "readiness-gate-unmet",
  scope: "cluster",
  category: "node",
  explains: ["loop", "generic"],
  patience: minutes(20),
  hasRecovered: (machine) => machine.nodeName !== undefined && gatesOf(machine).length === 0,
  detect: (cluster) => (cluster.isDeleting ? [] : cluster.machines.flatMap(toDetections)),
});
