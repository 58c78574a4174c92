import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import type { Deletion } from "@/lib/capi/model/machine-deletion";
import { annotationOf } from "@/lib/kube/object";
import { minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, type Detection } from "./rule";
import { machinesAt } from "./stages";

function detectOnMachine(cluster: Cluster, machine: Machine, deletion: Deletion): Detection[] {
  // The control plane's own clean-up hook waits for all others, and has a rule of its own.
  const cleanup = cluster.controlPlane?.target?.membership?.cleanupHook;
  const hooks = deletion.hooks.filter((hook) => hook !== cleanup);
  if (hooks.length === 0) return [];
  const citeHook = (hook: string) => {
    const owner = annotationOf(machine.object, hook);
    return cite(machine, `Waits for the hook ${hook}${owner ? `, which belongs to ${owner}` : ""}`);
  };
  return [
    {
      object: machine,
      groupKey: hooks.join(),
      since: deletion.since,
      waiting: "Waiting for a deletion hook",
      summary: { one: "A deletion hook holds up a Machine", many: "A deletion hook holds up {n} Machines" },
      evidence: [...hooks.map(citeHook), ...citeConditions(machine, deletion.conditions)],
      advice: machine.isControlPlane
        ? "Find the controller that owns the hook, and read its log. If nothing will remove the hook, the command below does. That skips its clean-up for good, so first make sure that the member has left etcd. Refloat never runs it."
        : "Find the controller that owns the hook, and read its log. If nothing will remove the hook, the command below does. The deletion then goes on at once, so first make sure that the hook's work is done or no longer wanted. Refloat never runs it.",
      commands: hooks.map((hook) => [
        "annotate",
        `machines.${machine.group}/${machine.name}`,
        `--namespace=${machine.namespace}`,
        `${hook}-`,
      ]),
    },
  ];
}

export const hookBlocked = defineRule({
  id: "hook-blocked",
  scope: "cluster",
  category: "reconcile",
  explains: ["generic"],
  patience: minutes(20),
  detect: (cluster) =>
    machinesAt(cluster, "pre-drain-hook", "pre-terminate-hook").flatMap(({ machine, deletion }) =>
      detectOnMachine(cluster, machine, deletion),
    ),
});
