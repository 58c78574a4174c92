import type { Machine } from "@/lib/capi/model/machine";
import type { Deletion } from "@/lib/capi/model/machine-deletion";
import { minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, offer, type Detection } from "./rule";
import { afterTimeout, machinesAt } from "./stages";
import { severityOn } from "./wording";

function toDetection(machine: Machine, deletion: Deletion): Detection {
  // From Cluster API v1.9 on, the message lists what is left on the Node, one bullet each.
  const blockers = [
    ...new Set(deletion.conditions.flatMap(({ message = "" }) => message.match(/(?<=^\* ).+/gm) ?? [])),
  ];
  const byBudget = deletion.conditions.some(({ message }) => message?.includes("disruption budget"));
  return {
    object: machine,
    groupKey: machine.isControlPlane ? "control plane" : "workers",
    since: deletion.since,
    waiting: "Waiting for a drain to finish",
    notBefore: afterTimeout(deletion),
    severity: severityOn(machine),
    summary: byBudget
      ? { one: "A disruption budget blocks a drain", many: "Disruption budgets block the drains of {n} Machines" }
      : { one: "A drain does not finish", many: "The drains of {n} Machines do not finish" },
    evidence: [
      ...blockers.map((line) => cite(machine, line)),
      ...(blockers.length > 0 ? [] : citeConditions(machine, deletion.conditions)),
    ],
    advice: byBudget
      ? "Give the workload another healthy replica, or relax its PodDisruptionBudget. Skipping the drain kills its pods with the server."
      : "Look for pods on the Node that a budget protects or that never terminate. Skipping the drain kills them with the server.",
    remedies: [offer("skip-drain", machine)],
  };
}

export const drainBlocked = defineRule({
  id: "drain-blocked",
  scope: "cluster",
  severity: "warning",
  category: "workload",
  explains: ["generic"],
  patience: minutes(15),
  detect: (cluster) => machinesAt(cluster, "drain").map(({ machine, deletion }) => toDetection(machine, deletion)),
});
