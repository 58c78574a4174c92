import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { fail, failInfrastructure, leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { reportError } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("blames the source, not the copy, and offers no clearing", () => {
    const draft = buildCluster({ release });
    failInfrastructure(draft, "no such subnet");
    expect(findingsIn(draft)).toMatchObject([
      { rule: "terminal-failure", severity: "warning", object: "OpenStackCluster/retail/edge-1", remedies: [] },
    ]);
    expect(evidenceText(findingsIn(draft)[0])).toBe("Marked failed (UpdateError): no such subnet");
  });

  test("offers to replace a failed worker, and never a failed member", () => {
    const draft = buildCluster({ release, workers: 3 });
    loseServer(draft, draft.worker(), hours(2));
    loseServer(draft, draft.member(), hours(2));
    expect(findingsIn(draft)).toMatchObject([
      { rule: "terminal-failure", severity: "critical", remedies: [] },
      { rule: "terminal-failure", severity: "warning", remedies: [{ remedy: "replace-machine" }] },
    ]);
  });

  test("workers that fail alike share one finding, whose id outlasts their coming and going", () => {
    const draft = buildCluster({ release, workers: 5 });
    loseServer(draft, draft.worker(), hours(2));
    const [alone] = findingsIn(draft);
    for (const worker of draft.workers) loseServer(draft, worker, hours(2));
    expect(findingsIn(draft)).toMatchObject([
      {
        id: alone.id,
        object: "MachineSet/retail/edge-1-workers-r1",
        summary: "5 worker Machines are marked as failed: The server was unexpectedly deleted",
      },
    ]);
    expect(findingsIn(draft)[0].remedies).toHaveLength(5);
  });

  test("reads the failure of a provider that it has never seen", () => {
    const draft = buildCluster({ release, infrastructure: "Nimbus" });
    failInfrastructure(draft);
    expect(causesIn(draft)).toEqual(["terminal-failure NimbusCluster/edge-1"]);
  });

  test("leaves alone a failed Machine that is already being replaced", () => {
    const draft = buildCluster({ release, infrastructure: "AWS" });
    fail(draft, draft.worker().infrastructure, "instance terminated");
    draft.worker().machine.metadata.deletionTimestamp = draft.ago(1000);
    expect(causesIn(draft)).toEqual([]);
  });
});

test("an old copy on the Cluster hides neither its source's present error nor another fault", () => {
  const draft = buildCluster({ release: "v1.10" });
  leaveStaleFailure(draft);
  reportError(draft, draft.infrastructure, "RouterReady=False/RouterFailed", "router is down", hours(1));
  breakNode(draft, draft.worker(), hours(1));
  expect(rulesIn(draft)).toEqual(["node-unhealthy", "infrastructure-error"]);
});
