import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, rulesIn } from "@/lib/testing/diagnose";

// Cluster API v1.6 has no readiness gates.
describe.each(["v1.10", "v1.13"])("on %s", (release) => {
  function gated(ago, { polarity, condition } = {}) {
    const draft = buildCluster({ release });
    for (const { machine } of draft.workers) {
      set(machine, { "spec.readinessGates": [{ conditionType: "DriverReady", polarity }] });
      draft.newConditions(machine, ["Ready=Unknown/ReadyUnknown", ...(condition ? [condition] : [])], { ago });
    }
    return draft;
  }

  test("a gate that nothing sets is named, once it has waited", () => {
    expect(causesIn(gated(minutes(15)))).toEqual([]);
    expect(causesIn(gated(hours(1)))).toEqual(["readiness-gate-unmet MachineSet/edge-1-workers-r1"]);
    expect(evidenceText(findingsIn(gated(hours(1)))[0])).toContain("DriverReady, and nothing has set it");
  });

  test.each([
    [undefined, "DriverReady=False/Installing", "readiness-gate-unmet"],
    [undefined, "DriverReady", "unexplained"],
    ["Negative", "DriverReady", "readiness-gate-unmet"],
    ["Negative", "DriverReady=False/Fine", "unexplained"],
  ])("with the polarity %s, %s gives %s", (polarity, condition, rule) => {
    expect(rulesIn(gated(hours(1), { polarity, condition }))).toEqual([rule]);
  });

  test("an unhealthy Node comes first", () => {
    const draft = gated(hours(1));
    for (const worker of draft.workers) breakNode(draft, worker, hours(1));
    expect(rulesIn(draft)).toEqual(["node-unhealthy"]);
  });
});
