import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { holdDeletion } from "@/lib/demo/incidents/deletion";
import { reportError } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, stateOf } from "@/lib/testing/diagnose";
import { conditions } from "@/lib/testing/providers";

describe.each(RELEASES)("on %s", (release) => {
  function deletingNetwork(ago) {
    const draft = buildCluster({ release, infrastructure: "AWS" });
    draft.remove(...draft.objects.filter((object) => object !== draft.cluster && object !== draft.infrastructure));
    for (const object of draft.objects) set(object, { "metadata.deletionTimestamp": draft.ago(ago) });
    draft.newConditions(draft.cluster, ["RemoteConnectionProbe=False/ProbeFailed"], { ago });
    return draft;
  }

  test("blames the deepest object, however young its error looks, and not the control plane that is gone", () => {
    const draft = deletingNetwork(hours(3));
    reportError(draft, draft.infrastructure, "SubnetsReady=False/DeletingFailed", "DependencyViolation", 1000);
    expect(causesIn(draft)).toEqual(["finalizer-blocked AWSCluster/edge-1"]);
    expect(evidenceText(findingsIn(draft)[0])).toContain("DependencyViolation");
  });

  test("what still waits for its turn to be deleted is no second finding", () => {
    const draft = buildCluster({ release });
    const { machine, infrastructure } = draft.worker();
    for (const object of [draft.cluster, machine, infrastructure])
      set(object, { "metadata.deletionTimestamp": draft.ago(hours(2)) });
    set(draft.controlPlane, { "spec.replicas": 5 });
    expect(findingsIn(draft).map(({ rule }) => rule)).toEqual(["finalizer-blocked"]);
  });

  test("a Machine that has outlived its MachineSet is the cause of its MachineDeployment's stalled rollout", () => {
    const draft = buildCluster({ release, workers: 3 });
    const { machine } = draft.worker();
    machine.metadata.ownerReferences[0].name = "gone";
    set(machine, { "metadata.deletionTimestamp": draft.ago(hours(2)), "spec.version": "v1.20.0" });
    set(draft.machineSet, { "spec.replicas": 2, "status.replicas": 2 });
    set(draft.deployment, { "spec.replicas": 2 });
    expect(findingsIn(draft).map(({ rule }) => rule)).toEqual(["finalizer-blocked"]);
  });

  test("a part that was deleted a moment ago is progress", () => {
    const draft = deletingNetwork(minutes(40));
    draft.oldConditions(draft.infrastructure, ["NatGatewaysReady=False/Deleted"], {
      ago: minutes(2),
      severity: "Info",
    });
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "progressing"]);
  });

  test("a server that will not go is blamed rather than its Machine", () => {
    const draft = buildCluster({ release });
    const { infrastructure, server } = draft.worker();
    holdDeletion(draft, draft.worker(), "infrastructure", hours(1));
    for (const object of [infrastructure, server]) set(object, { "metadata.deletionTimestamp": draft.ago(hours(1)) });
    expect(causesIn(draft)).toEqual([`finalizer-blocked OpenStackServer/${server.metadata.name}`]);
  });
});

test("servers that outlive their cluster's infrastructure point to it", () => {
  const draft = buildCluster({ infrastructure: "AWS" });
  const { machine, infrastructure } = draft.worker();
  for (const object of [draft.cluster, machine, infrastructure])
    set(object, { "metadata.deletionTimestamp": draft.ago(hours(1)) });
  draft.remove(draft.infrastructure);
  const finding = findingsIn(draft).find(({ rule }) => rule === "finalizer-blocked");
  expect(finding.evidence[0]).toEqual({
    object: "AWSCluster/retail/edge-1",
    detail: "AWSCluster edge-1 is already gone, although it should be deleted last",
  });
});

test.each([
  [
    "a condition of negative polarity",
    { conditions: conditions("PoolDeleting=False/DeleteFailed/Error: pool p1 was not found") },
    true,
  ],
  ["a plain reason", { reason: "server 7 not found" }, true],
  [
    "an error about credentials",
    { conditions: conditions('Ready=False/DeleteFailed/Error: secrets "cloud" not found') },
    false,
  ],
  [
    "a missing datacenter",
    { conditions: conditions("Ready=False/DeleteFailed/Error: failed to delete vm: datacenter 'dc1' not found") },
    false,
  ],
  ["another error", { conditions: conditions("Ready=False/DeleteFailed/Error: the disk is still attached") }, false],
])("%s is quoted, and the command is shown only if the cloud's resource is gone", (_, status, isGone) => {
  const draft = buildCluster({ infrastructure: "Nimbus" });
  const { machine, infrastructure } = draft.worker();
  for (const object of [machine, infrastructure]) set(object, { "metadata.deletionTimestamp": draft.ago(hours(2)) });
  set(infrastructure, { status, "metadata.finalizers": ["nimbus.example/server"] });
  const [finding] = findingsIn(draft);
  expect(finding.summary).toMatch(/does not finish: .*(not found|attached)$/);
  expect([finding.commands?.length === 1, finding.remedies]).toEqual([isGone, []]);
});
