import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { awaitAddress } from "@/lib/demo/incidents/addresses";
import { RELEASES } from "@/lib/demo/kinds";
import { hours } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, headlines, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  const waiting = (free, ago) => {
    const draft = buildCluster({ release, infrastructure: "Example" });
    return { draft, worker: awaitAddress(draft, free, ago) };
  };

  test("a full pool is the one finding, and no replacement is offered", () => {
    const findings = findingsIn(waiting(0, hours(2)).draft);
    expect(headlines(findings)).toEqual(["address-pool-exhausted InClusterIPPool/edge-1-nodes"]);
    expect(evidenceText(findings[0])).toContain("Has 8 addresses, and none is free");
    expect(findings[0].remedies).toEqual([]);
  });

  test("a claim on a pool with room is blamed itself", () => {
    expect(causesIn(waiting(3, hours(2)).draft)).toEqual([
      expect.stringMatching(/^provisioning-stalled IPAddressClaim/),
    ]);
  });

  test("a full pool on which nothing waits is no fault", () => {
    const draft = buildCluster({ release, infrastructure: "Example" });
    draft.add("InClusterIPPool", "nodes", { age: hours(9) }, { "status.ipAddresses": { total: 5, free: 0 } });
    expect(rulesIn(draft)).toEqual([]);
  });
});
