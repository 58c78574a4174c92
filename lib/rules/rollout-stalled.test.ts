import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { wantWorkers } from "@/lib/demo/incidents/provisioning";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  function heldByPreflight(ago) {
    const draft = buildCluster({ release });
    wantWorkers(draft, 4);
    const message = 'The control plane is upgrading ("ControlPlaneIsStable" preflight check failed)';
    draft.oldConditions(draft.machineSet, ["MachinesCreated=False/PreflightCheckFailed", "Resized=False/ScalingUp"], {
      ago,
      message,
    });
    return draft;
  }

  test("a preflight check that holds a MachineSet for long is named", () => {
    expect(causesIn(heldByPreflight(minutes(5)))).toEqual([]);
    expect(causesIn(heldByPreflight(hours(2)))).toEqual(["rollout-stalled MachineSet/edge-1-workers-r1"]);
    expect(evidenceText(findingsIn(heldByPreflight(hours(2)))[0])).toContain("ControlPlaneIsStable");
  });

  test("the same check is no fault while the control plane really is upgrading", () => {
    const draft = heldByPreflight(hours(2));
    upgradeControlPlane(draft, minutes(4));
    expect(causesIn(draft)).toEqual([]);
  });

  test("a rollout with no step for long is stalled, unless it waits for a person by design", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, hours(3));
    expect(causesIn(draft)).toEqual(["rollout-stalled MachineDeployment/edge-1-workers"]);
    set(draft.deployment, {
      [draft.either("spec.strategy.type", "spec.rollout.strategy.type")]: "OnDelete",
      "spec.replicas": 3,
    });
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "healthy"]);
  });

  test("an unknown control plane that keeps a surplus Machine is stalled", () => {
    const draft = buildCluster({ release });
    upgradeControlPlane(draft, hours(3));
    const objects = JSON.parse(JSON.stringify(draft.objects).replaceAll("KubeadmControlPlane", "TalosControlPlane"));
    expect(causesIn({ ...draft, objects })).toEqual(["rollout-stalled TalosControlPlane/edge-1-cp"]);
  });
});

test.each([
  ["v1.33.4-eks-3abbec1", []],
  ["v1.33.4+k3s1", []],
  ["v1.33.40", ["kubelet-version-mismatch MachineSet/edge-1-workers-r1"]],
])("Machines that core calls outdated for the kubelet version %s give %j", (kubeletVersion, causes) => {
  const draft = buildCluster();
  for (const { machine } of draft.workers) {
    set(machine, { "status.nodeInfo": { kubeletVersion } });
    draft.newConditions(machine, ["UpToDate=False/Updating"], { ago: hours(3) });
  }
  draft.newConditions(draft.deployment, ["RollingOut=True/RollingOut"], { ago: hours(3) });
  expect(causesIn(draft)).toEqual(causes);
});
