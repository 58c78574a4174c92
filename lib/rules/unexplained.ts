import { healthOf } from "@/lib/capi/analysis/health";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import { minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule } from "./rule";

/** The catch-all: whatever is unready for long and folds under no other finding. */
export const unexplained = defineRule({
  id: "unexplained",
  scope: "cluster",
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
      waiting: `Waiting for a ${resource.kind} to become ready`,
      undated: health.conditions.length === 0,
      summary: "The cluster is not ready, and no rule explains why",
      evidence:
        health.conditions.length > 0
          ? citeConditions(resource, health.conditions)
          : [cite(resource, `Its state is "${health.label}"`)],
      advice:
        "Start with the objects cited here, which are the deepest that are not ready: read their conditions and events, then their controller's log.",
    })),
});
