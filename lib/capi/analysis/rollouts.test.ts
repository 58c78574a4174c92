import { describe, expect, test } from "vitest";
import { rolloutsResult } from "@/lib/api/rollouts";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { label, set } from "@/lib/demo/draft";
import { halfRemoveMember, upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { diagnose, diagnosisOf, cacheOf, objectsOf } from "@/lib/testing/diagnose";

const rolloutsIn = (draft: ClusterDraft) => diagnose(draft).rollouts();
const stagesOf = ({ machines }) => machines.map(({ stage }) => stage);

function askTopologyFor(draft: ClusterDraft, reason: string, ago: number, message = "") {
  set(draft.cluster, { "spec.topology.version": "v1.34.3" });
  label(draft.deployment, "topology.cluster.x-k8s.io/owned");
  draft.oldConditions(draft.cluster, [`TopologyReconciled=False/${reason}`], { ago, message });
}

describe.each(RELEASES)("%s", (release) => {
  test("a cluster at rest has none", () => {
    expect(rolloutsIn(buildCluster({ release }))).toEqual([]);
    expect(rolloutsIn(buildCluster({ release, controlPlane: "AWSManaged" }))).toEqual([]);
  });

  test("a control plane with a surge is moving", () => {
    const draft = buildCluster({ release });
    upgradeControlPlane(draft, minutes(2));
    const [rollout, ...others] = rolloutsResult.parse({ rollouts: rolloutsIn(draft), total: 1 }).rollouts;
    expect(others).toEqual([]);
    expect(rollout).toMatchObject({
      ...{ type: "control-plane", object: "KubeadmControlPlane/retail/edge-1-cp", state: "moving" },
      ...{ from: ["v1.33.4"], to: "v1.34.3", done: 1, desired: 3 },
      ...{ step: "Next: remove an old Machine", lastProgressAt: draft.ago(minutes(2)) },
    });
    expect(stagesOf(rollout)).toEqual(["updated", "outdated", "outdated", "outdated"]);
  });

  test("a blocked drain stalls the workers, and not the control plane beside them", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, hours(3));
    blockDrain(draft, draft.worker(), hours(3));
    upgradeControlPlane(draft, minutes(1));
    const diagnosis = diagnose(draft);
    expect(diagnosis.rollouts()).toMatchObject([
      {
        ...{ type: "deployment", state: "stalled", step: `Draining ${draft.worker().machine.metadata.name}` },
        blockedBy: { id: diagnosis.findings()[0].id, summary: expect.stringContaining("drain") },
      },
      { type: "control-plane", state: "moving", blockedBy: undefined },
    ]);
  });

  test("workers that wait for a stuck control plane are stalled by its finding", () => {
    const draft = buildCluster({ release, controlPlane: "CK8s" });
    halfRemoveMember(draft, hours(1));
    set(draft.deployment, { "spec.template.spec.version": "v1.34.3" });
    const [controlPlane, workers] = rolloutsIn(draft);
    expect(workers).toMatchObject({
      state: "stalled",
      step: "Waiting for the control plane",
      blockedBy: controlPlane.blockedBy,
    });
  });

  test("time alone stalls one", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, minutes(3));
    const diagnosis = diagnose(draft);
    expect(diagnosis.rollouts()).toMatchObject([{ state: "moving" }]);
    diagnosis.run(NOW + hours(2));
    expect(diagnosis.rollouts()).toMatchObject([{ state: "stalled" }]);
  });

  test("a member without a Node is marked", () => {
    const draft = buildCluster({ release, controlPlane: "CK8s" });
    halfRemoveMember(draft, hours(1));
    const [rollout] = rolloutsIn(draft);
    expect(rollout).toMatchObject({ state: "stalled", done: 0, blockedBy: { severity: "critical" } });
    expect(stagesOf(rollout)).toEqual(["failing", "outdated", "outdated"]);
  });

  test("it is paused with its cluster, and waits under OnDelete", () => {
    const [paused, held] = [buildCluster({ release }), buildCluster({ release })];
    upgradeWorkers(paused, hours(5));
    set(held.deployment, { "spec.template.spec.version": "v1.34.3" });
    pauseCluster(paused, hours(5), "velero");
    set(held.deployment, { [held.either("spec.strategy.type", "spec.rollout.strategy.type")]: "OnDelete" });
    expect(rolloutsIn(paused)).toMatchObject([{ state: "paused", step: "The cluster is paused" }]);
    expect(rolloutsIn(held)).toMatchObject([{ state: "waiting", step: expect.stringContaining("OnDelete") }]);
  });

  test("it is unknown once the management cluster is lost", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, minutes(3));
    const cache = cacheOf("mgmt", objectsOf(draft));
    const diagnosis = diagnosisOf([cache]);
    const problem = { cause: "unreachable", message: "connection refused", since: NOW };
    diagnosis.invalidate("mgmt", cache.setSyncStatus({ ...cache.syncStatus, state: "lost", problem }));
    diagnosis.run(NOW);
    expect(diagnosis.rollouts()).toMatchObject([{ state: "unknown" }]);
  });

  test("a managed control plane moves only if its provider says so", () => {
    const draft = buildCluster({ release, controlPlane: "AWSManaged" });
    set(draft.controlPlane, { "spec.version": "v1.33" });
    expect(rolloutsIn(draft)).toEqual([]);
    set(draft.controlPlane, { "spec.version": "v1.34" });
    expect(rolloutsIn(draft)).toMatchObject([{ state: "waiting", from: ["v1.33.4"], to: "v1.34", machines: [] }]);
    draft.oldConditions(draft.controlPlane, ["EKSControlPlaneUpdating"], { ago: minutes(4) });
    expect(rolloutsIn(draft)).toMatchObject([{ state: "moving", lastProgressAt: draft.ago(minutes(4)) }]);
  });

  test("a MachinePool rolls out through its own Machines", () => {
    const draft = buildCluster({ release });
    draft.deployment.kind = "MachinePool";
    draft.remove(draft.machineSet);
    const { apiVersion, kind, metadata } = draft.deployment;
    for (const { machine } of draft.workers) machine.metadata.ownerReferences = [{ apiVersion, kind, ...metadata }];
    set(draft.deployment, { "spec.template.spec.version": "v1.34.3" });
    set(draft.worker().machine, { "spec.version": "v1.34.3" });
    expect(rolloutsIn(draft)).toMatchObject([{ type: "pool", from: ["v1.33.4"], done: 1, desired: 2 }]);
  });

  test.each([
    ["ControlPlaneUpgradePending", "", "Pending for edge-1-cp and edge-1-workers"],
    ["MachineDeploymentsUpgradeDeferred", "", "Deferred for edge-1-cp and edge-1-workers"],
    ["LifecycleHookBlocking", "", "Held by a lifecycle hook"],
    ["ClusterUpgrading", "* Following hooks are blocking upgrade progress", "Held by a lifecycle hook"],
  ])("a topology upgrade waits: %s", (reason, message, step) => {
    const draft = buildCluster({ release });
    askTopologyFor(draft, reason, minutes(1), message);
    expect(rolloutsIn(draft)).toMatchObject([{ type: "topology", state: "waiting", step, done: 0, desired: 5 }]);
  });

  test("a topology upgrade moves with its control plane, and stalls on an error", () => {
    const draft = buildCluster({ release });
    upgradeControlPlane(draft, minutes(2));
    askTopologyFor(draft, "MachineDeploymentsUpgradePending", minutes(2));
    expect(rolloutsIn(draft)[0]).toMatchObject({ state: "moving", step: "Upgrading the control plane first" });
    askTopologyFor(draft, "TopologyReconcileFailed", hours(1));
    expect(rolloutsIn(draft).map(({ type, state }) => `${type} ${state}`)).toEqual([
      "topology stalled",
      "control-plane moving",
    ]);
  });
});

test("a large group keeps the Machine on the move among its tiles", () => {
  const draft = buildCluster({ workers: 200 });
  upgradeWorkers(draft, minutes(3));
  blockDrain(draft, draft.worker(150), minutes(1));
  const [rollout] = rolloutsIn(draft);
  expect(rollout).toMatchObject({ machineCount: 201, done: 1, desired: 200 });
  expect(stagesOf(rollout)).toEqual(["leaving", ...Array(23).fill("outdated")]);
});

test("a hosted control plane with replicas is promised no Machine", () => {
  const draft = buildCluster({ controlPlane: "AWSManaged" });
  set(draft.controlPlane, { "spec.version": "v1.34.3", "spec.replicas": 2 });
  expect(rolloutsIn(draft)).toMatchObject([{ step: "Waiting for the provider, which reports no progress" }]);
  draft.oldConditions(draft.controlPlane, ["EKSControlPlaneUpdating"], { ago: minutes(1) });
  expect(rolloutsIn(draft)).toMatchObject([{ step: "The provider is updating the control plane" }]);
});

test("the next step is a new Machine only once one has been replaced", () => {
  const draft = buildCluster();
  set(draft.controlPlane, { "spec.version": "v1.34.3" });
  expect(rolloutsIn(draft)).toMatchObject([{ step: "Next: replace or update the first Machine" }]);
  const { machine } = draft.member();
  set(machine, { "spec.version": "v1.34.3", "status.nodeInfo": { kubeletVersion: "v1.34.3" } });
  expect(rolloutsIn(draft)).toMatchObject([{ step: "Next: create a new Machine" }]);
  draft.newConditions(machine, ["Updating=False/NotUpdating"], { ago: minutes(1) });
  expect(rolloutsIn(draft)).toMatchObject([{ step: "Next: update a Machine in place" }]);
});
