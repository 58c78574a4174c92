import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { addWorker, exhaustQuota, reportError, startAfresh } from "@/lib/demo/incidents/provisioning";
import { addPool } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { days, hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("blames the deepest object, and Machines with the same error share the finding", () => {
    const draft = buildCluster({ release });
    const { server } = exhaustQuota(draft, hours(1));
    const [alone] = findingsIn(draft);
    expect(causesIn(draft)).toEqual([`infrastructure-error OpenStackServer/${server.metadata.name}`]);
    expect(evidenceText(alone)).toContain("Quota exceeded for cores");
    exhaustQuota(draft, hours(1));
    expect(findingsIn(draft)).toMatchObject([{ id: alone.id, object: "MachineSet/retail/edge-1-workers-r1" }]);
  });

  function withSecondError(condition) {
    const draft = buildCluster({ release });
    exhaustQuota(draft, hours(1));
    reportError(draft, addWorker(draft, "server", hours(1)).server, condition, "No valid host", hours(1));
    return draft;
  }

  test("in one group, two messages under one reason are one finding that quotes both", () => {
    const findings = findingsIn(withSecondError("InstanceReady=False/InstanceCreateFailed"));
    expect(findings).toHaveLength(1);
    for (const message of ["Quota exceeded", "No valid host"]) expect(evidenceText(findings[0])).toContain(message);
  });

  test("two different reasons are two findings", () => {
    const draft = withSecondError("InstanceReady=False/InstanceStateError");
    expect(findingsIn(draft)).toHaveLength(2);
  });

  test("an error that a request id keeps young is timed from the Machine", () => {
    const draft = buildCluster({ release });
    reportError(
      draft,
      addWorker(draft, "server", hours(1)).server,
      "InstanceReady=False/InstanceCreateFailed",
      "req-1",
      1000,
    );
    expect(findingsIn(draft)).toMatchObject([{ rule: "infrastructure-error", since: "2026-06-01T11:00:00Z" }]);
  });

  test("reads an unknown provider's conditions without severities, and tells its errors from its waits", () => {
    const draft = buildCluster({ release, infrastructure: "Nimbus" });
    const { infrastructure } = addWorker(draft, "server", minutes(20));
    const report = (reason) =>
      set(infrastructure, { "status.conditions": [{ type: "VMRunning", status: "False", reason, message: "Hm" }] });
    report("WaitingForLease");
    expect(causesIn(draft)).toEqual([]);
    report("CloneFailed");
    expect(causesIn(draft)).toEqual([`infrastructure-error NimbusMachine/${infrastructure.metadata.name}`]);
  });

  test("an error on a new cluster's network explains all that waits for it", () => {
    const draft = buildCluster({ release, infrastructure: "AWS", members: 1, age: hours(2) });
    startAfresh(draft, "server");
    reportError(draft, draft.infrastructure, "VpcReady=False/VpcReconciliationFailed", "VpcLimitExceeded", hours(2));
    expect(findingsIn(draft)).toMatchObject([
      { rule: "infrastructure-error", object: "AWSCluster/retail/edge-1", impact: "its creation is stuck" },
    ]);
  });

  test("a managed control plane's error counts, and its idle conditions do not", () => {
    const draft = buildCluster({ release, infrastructure: "AWS", controlPlane: "AWSManaged" });
    draft.oldConditions(draft.controlPlane, ["EKSControlPlaneUpdating=False/updated"], {
      ago: days(9),
      message: "done",
    });
    expect(causesIn(draft)).toEqual([]);
    reportError(
      draft,
      draft.controlPlane,
      "EKSAddonsConfigured=False/EKSAddonsConfiguredFailed",
      "no such version",
      hours(1),
    );
    expect(causesIn(draft)).toEqual(["infrastructure-error AWSManagedControlPlane/edge-1-cp"]);
  });

  test("a stopped server explains its Node, and a passing error is no finding", () => {
    const draft = buildCluster({ release, infrastructure: "AWS" });
    reportError(draft, draft.worker().infrastructure, "InstanceReady=False/InstanceStopped", "stopped", minutes(1));
    expect(causesIn(draft)).toEqual([]);
    reportError(draft, draft.worker().infrastructure, "InstanceReady=False/InstanceStopped", "stopped", hours(1));
    breakNode(draft, draft.worker(), hours(1));
    expect(findingsIn(draft)).toMatchObject([{ rule: "infrastructure-error", symptoms: [{ rule: "node-unhealthy" }] }]);
  });
});

test("a hosted control plane has replicas and no Machines, and its errors count", () => {
  const draft = buildCluster({ infrastructure: "AWS", controlPlane: "AWSManaged" });
  set(draft.controlPlane, { "spec.replicas": 2, "status.replicas": 2 });
  reportError(draft, draft.controlPlane, "DatastoreReady=False/SetupFailed", "connection refused", hours(1));
  expect(causesIn(draft)).toEqual(["infrastructure-error AWSManagedControlPlane/edge-1-cp"]);
});

test("a pool that never came up is timed from its creation, however young its error", () => {
  const draft = buildCluster({ infrastructure: "AWS" });
  set(addPool(draft, { instances: 0, ago: hours(2) }), { "spec.replicas": 3 });
  const provided = set(draft.find("AWSMachinePool", "edge-1-pool"), { "status.ready": false });
  reportError(draft, provided, "ASGReady=False/ASGProvisionFailed", "denied, request 7f3a", minutes(1));
  expect(causesIn(draft)).toEqual(["infrastructure-error AWSMachinePool/edge-1-pool"]);
});

test.each([
  ["InstanceNotReady", []],
  ["InstanceProvisionFailed", ["infrastructure-error"]],
])("a summary that only counts steps is judged by its reason, %s", (reason, rules) => {
  const draft = buildCluster({ infrastructure: "AWS" });
  const { infrastructure } = addWorker(draft, "server", minutes(12));
  draft.oldConditions(infrastructure, [`Ready=False/${reason}`], { ago: minutes(11), message: "1 of 2 completed" });
  expect(rulesIn(draft)).toEqual(rules);
});
