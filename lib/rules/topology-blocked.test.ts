import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { label, set } from "@/lib/demo/draft";
import { upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { RELEASES } from "@/lib/demo/kinds";
import { days, hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  function withTopology(reason, message, ago, version = "v1.34.3") {
    const draft = buildCluster({ release });
    set(draft.cluster, { "spec.topology.version": version });
    draft.oldConditions(draft.cluster, [`TopologyReconciled=False/${reason}`], { ago, message });
    return draft;
  }

  test.each([
    ["TopologyReconcileFailed", "field is immutable", minutes(20), true],
    ["ReconcileFailed", "field is immutable", minutes(2), false],
    ["ClusterClassNotReconciled", "", minutes(20), true],
    ["LifecycleHookBlocking", "hook BeforeClusterUpgrade is blocking", minutes(20), false],
    ["LifecycleHookBlocking", "hook BeforeClusterUpgrade is blocking", hours(2), true],
    ["ClusterUpgrading", "Following hooks are blocking upgrade progress", hours(2), true],
    ["ControlPlaneUpgradePending", "", hours(2), true],
    ["MachineDeploymentsUpgradeDeferred", "", days(9), false],
  ])("%s (%s) for %i ms: %s", (reason, message, ago, fires) => {
    expect(causesIn(withTopology(reason, message, ago))).toEqual(fires ? ["topology-blocked Cluster/edge-1"] : []);
  });

  test("a pending upgrade is normal while the control plane moves", () => {
    const draft = withTopology("MachineDeploymentsUpgradePending", "", hours(2));
    upgradeControlPlane(draft, minutes(3));
    expect(causesIn(draft)).toEqual([]);
  });
});

test("workers that are never handed the version of an upgraded control plane are not healthy", () => {
  const draft = buildCluster();
  set(draft.cluster, { "spec.topology.version": "v1.33.4" });
  label(draft.deployment, "topology.cluster.x-k8s.io/owned");
  for (const group of [draft.deployment, draft.machineSet]) set(group, { "spec.template.spec.version": "v1.32.9" });
  for (const { machine } of draft.workers) set(machine, { "spec.version": "v1.32.9" });
  draft.newConditions(draft.cluster, ["TopologyReconciled=False/ClusterUpgrading"], { ago: hours(5) });
  expect(causesIn(draft)).toEqual(["topology-blocked Cluster/edge-1"]);
});

describe("a cause outside the cluster", () => {
  function failing(name, message) {
    const draft = buildCluster({ name });
    draft.add("ClusterClass", "web", { age: days(9) });
    set(draft.cluster, { "spec.topology": { classRef: { name: "web" }, version: "v1.33.4" } });
    draft.newConditions(draft.cluster, ["TopologyReconciled=False/ReconcileFailed"], { ago: hours(1), message });
    return draft;
  }

  test.each([
    ['failed to apply patches for patch "audit"', "ClusterClass/retail/web"],
    ["ValidatingAdmissionPolicy 'no-gpus' with binding 'all' denied request", "ValidatingAdmissionPolicy//no-gpus"],
  ])("%s is one finding on %s", (message, object) => {
    const findings = findingsIn(failing("a", message), failing("b", message));
    expect(findings.filter(({ rule }) => rule === "topology-blocked")).toMatchObject([
      { object, clusters: ["retail/a", "retail/b"] },
    ]);
  });

  test("a missing template of one of its groups explains it", () => {
    const draft = failing("a", "failed to retrieve OpenStackMachineTemplate");
    label(draft.deployment, "topology.cluster.x-k8s.io/owned");
    draft.remove(draft.find("OpenStackMachineTemplate", "a-workers"));
    expect(findingsIn(draft).filter(({ severity }) => severity !== "info")).toMatchObject([
      { rule: "missing-reference", symptoms: [{ rule: "topology-blocked" }] },
    ]);
  });
});
