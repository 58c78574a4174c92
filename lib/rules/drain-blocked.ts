import type { Machine } from "@/lib/capi/model/machine";
import type { Deletion } from "@/lib/capi/model/machine-deletion";
import { describeCondition } from "@/lib/kube/conditions";
import { minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, offer, type Detection } from "./rule";
import { afterTimeout, machinesAt } from "./stages";

function toDetection(machine: Machine, deletion: Deletion): Detection {
  // From Cluster API v1.9 on, the message lists what is left on the Node, one bullet each.
  const blockers = [
    ...new Set(deletion.conditions.flatMap(({ message = "" }) => message.match(/(?<=^\* ).+/gm) ?? [])),
  ];
  const namesBudget = (text = "") => text.includes("disruption budget");
  const byBudget = deletion.conditions.some(({ message }) => namesBudget(message));
  const isNodeDown = machine.node.state === "unhealthy" || machine.node.state === "missing";
  return {
    object: machine,
    groupKey: machine.isControlPlane ? "control plane" : "workers",
    since: deletion.since,
    waiting: "Waiting for a drain to finish",
    notBefore: afterTimeout(deletion),
    summary: byBudget
      ? { one: "A disruption budget blocks a drain", many: "Disruption budgets block the drains of {n} Machines" }
      : {
          one: isNodeDown ? "The drain of a Node that is down does not finish" : "A drain does not finish",
          many: "The drains of {n} Machines do not finish",
        },
    evidence: [
      ...blockers
        .toSorted((a, b) => Number(namesBudget(b)) - Number(namesBudget(a)))
        .map((line) => ({ ...cite(machine, line), message: line })),
      ...(blockers.length > 0 ? [] : deletion.conditions.slice(0, 1).map((it) => cite(machine, describeCondition(it)))),
      ...(isNodeDown ? citeConditions(machine, machine.node.conditions).slice(0, 1) : []),
    ],
    advice: [
      ...(machine.isControlPlane ? ["The control plane changes nothing until this Machine has gone."] : []),
      byBudget
        ? "Give the workload another healthy replica, or relax its PodDisruptionBudget."
        : blockers.length > 0
          ? "Find out why these Pods do not end."
          : "Its status names no Pod. Look in the workload cluster for Pods on the Node that a disruption budget protects, or that never terminate.",
      isNodeDown
        ? "The Node is not healthy, so its Pods may have stopped already, and none can finish until it is back."
        : "Skipping the drain kills the Pods with the server.",
    ].join(" "),
    remedies: [offer("skip-drain", machine)],
  };
}

export const drainBlocked = defineRule({
  id: "drain-blocked",
  scope: "cluster",
  category: "workload",
  explains: ["generic"],
  patience: minutes(15),
  detect: (cluster) => machinesAt(cluster, "drain").map(({ machine, deletion }) => toDetection(machine, deletion)),
});
