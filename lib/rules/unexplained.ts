import { healthOf } from "@/lib/capi/analysis/health";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule } from "./rule";

/** The catch-all: whatever is unready for long and folds under no other finding. */
export const unexplained = defineRule({
  id: "unexplained",
  scope: "cluster",
  severity: "warning",
  category: "generic",
  isCatchAll: true,
  patience: minutes(45),
  hasRecovered: (machine) => healthOf(machine).state === "ready",
  detect: (cluster) =>
    troublesOf(cluster).map(({ resource, health, since, lastProgress }) => ({
      object: resource,
      groupKey: "",
      since,
      lastProgress,
      unblockedAt: latest([cluster.resumedAt, resource instanceof MachineGroup ? resource.unblockedAt : undefined]),
      waiting: `Waiting for a ${resource.kind} to become ready`,
      undated: health.conditions.length === 0,
      summary: "The cluster is not ready and makes no progress, and no rule explains why",
      evidence:
        health.conditions.length > 0
          ? citeConditions(resource, health.conditions)
          : [cite(resource, `Its state is "${health.label}"`)],
      advice:
        "Start with the objects cited here, which are the deepest that are not ready: read their conditions and events, then their controller's log.",
    })),
});
