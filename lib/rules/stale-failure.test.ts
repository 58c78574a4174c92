import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { addHealthCheck } from "@/lib/demo/incidents/health-checks";
import { reportError } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { copyFailure, fail, failInfrastructure, leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, rulesIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("a copy whose source has recovered is stale, and only an advisory where no controller reads it", () => {
    const draft = buildCluster({ release });
    leaveStaleFailure(draft, "got 502");
    const [finding, ...others] = findingsIn(draft);
    expect(others).toEqual([]);
    expect(finding).toMatchObject({
      rule: "stale-failure",
      severity: release === "v1.13" ? "info" : "warning",
      object: "Cluster/retail/edge-1",
      clusters: ["retail/edge-1"],
      remedies: [{ remedy: "clear-failure", managementCluster: "mgmt", object: "Cluster/retail/edge-1" }],
    });
    expect(evidenceText(finding)).toContain("got 502");
    expect(stateOf(draft)).toBe(release === "v1.13" ? "healthy" : "stuck");
  });

  test("a reason without a message is stale once all that the Cluster refers to is ready", () => {
    const draft = buildCluster({ release });
    fail(draft, draft.cluster, "");
    expect(causesIn(draft)).toEqual(["stale-failure Cluster/edge-1"]);
  });

  test("a provider that never clears its own failure makes the copy matter in every release", () => {
    const draft = buildCluster({ release });
    const { machine, infrastructure } = draft.worker();
    fail(draft, infrastructure, "instance state is ERROR");
    copyFailure(draft, machine, infrastructure, "instance state is ERROR");
    const [finding, ...others] = findingsIn(draft);
    expect(others).toEqual([]);
    expect(finding).toMatchObject({ rule: "stale-failure", severity: "warning" });
    expect(finding.remedies.map(({ object }) => object.split("/")[0])).toEqual(["Machine", "OpenStackMachine"]);
  });

  test.each(
    Object.entries({
      "the source still fails": (draft) => failInfrastructure(draft),
      "the source is not Ready": (draft) =>
        draft.oldConditions(draft.infrastructure, ["Ready=False/OpenStackError"], { ago: 0 }),
      "the source is gone": (draft) => draft.remove(draft.infrastructure),
      "another object would bring a failure back": (draft) => fail(draft, draft.controlPlane, "invalid configuration"),
    }),
  )("is not stale when %s", (_, change) => {
    const draft = buildCluster({ release });
    leaveStaleFailure(draft);
    change(draft);
    expect(causesIn(draft).join()).not.toContain("stale-failure");
  });

  test("a Machine's copy is not stale while its Node is unhealthy", () => {
    const draft = buildCluster({ release });
    copyFailure(draft, draft.worker().machine, draft.worker().infrastructure, "instance state is ERROR");
    breakNode(draft, draft.worker(), minutes(1));
    expect(causesIn(draft).join()).not.toContain("stale-failure");
  });
});

test("the conditions that froze with a failure, and the health check that it trips, are no further faults", () => {
  const draft = buildCluster({ release: "v1.10" });
  const { machine, infrastructure } = draft.worker();
  const detail = { ago: hours(5) };
  fail(draft, infrastructure, "instance state is ERROR");
  copyFailure(draft, machine, infrastructure, "instance state is ERROR");
  reportError(draft, infrastructure, "InstanceReady=False/InstanceStateError", "instance state is ERROR", hours(5));
  draft.oldConditions(
    machine,
    ["Ready=False/InstanceStateError", "HealthCheckSucceeded=False/MachineHasFailure"],
    detail,
  );
  draft.oldConditions(addHealthCheck(draft), ["RemediationAllowed=False/TooManyUnhealthy"], detail);
  expect(rulesIn(draft)).toEqual(["stale-failure"]);
});
