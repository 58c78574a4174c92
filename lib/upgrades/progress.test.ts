import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { claimVersion } from "@/lib/demo/incidents/upgrades";
import { RELEASES } from "@/lib/demo/kinds";
import { addMachine } from "@/lib/demo/machine";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { listAt, textAt } from "@/lib/kube/fields";
import { days, hours, minutes, seconds } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { addTopology, setTopologyWorkers } from "@/lib/testing/upgrades";
import { progressOfCluster } from "./progress";
import { NO_UPGRADE_HISTORY } from "./record";

function progressIn(diagnosis: Diagnosis, to?: string, isDump = false) {
  const context = { diagnosis, history: NO_UPGRADE_HISTORY, timeIn: () => NOW };
  return progressOfCluster(context, diagnosis.clusters()[0], isDump, to);
}

function lineOf(draft: ClusterDraft, to?: string): string {
  const { state, reason } = progressIn(diagnose(draft), to);
  return `${state}: ${reason}`;
}

describe.each(RELEASES)("in %s", (release) => {
  function settled(): ClusterDraft {
    const draft = buildCluster({ release });
    addTopology(draft);
    expect(lineOf(draft)).toMatch(/^settled/);
    return draft;
  }

  test.each(["cluster", "controlPlane", "deployment"] as const)(
    "a spec of the %s that no controller has seen",
    (part) => {
      const draft = settled();
      draft[part].metadata.generation = 2;
      claimVersion(draft, draft[part], "kubectl", seconds(1));
      expect(lineOf(draft)).toBe(
        `changing: The controllers have not seen the present spec of ${draft[part].kind} ${draft[part].metadata.name}`,
      );
    },
  );

  test("a topology that has not reached its groups, though every generation has been seen", () => {
    const draft = settled();
    setTopologyWorkers(draft, { replicas: 5 });
    expect(lineOf(draft)).toBe("changing: The topology has not reached MachineDeployment edge-1-workers");
    set(draft.cluster, { "spec.topology.version": "v1.34.3" });
    expect(lineOf(draft)).toBe("changing: The topology has not reached KubeadmControlPlane edge-1-cp");
  });

  test("a group that the topology has yet to delete", () => {
    const draft = settled();
    set(draft.cluster, { "spec.topology.workers": undefined });
    expect(lineOf(draft)).toBe("changing: The topology's groups are not yet those that exist");
  });

  test("old Machines that wait to be deleted, in a cluster that counts as healthy", () => {
    const draft = buildCluster({ release });
    set(draft.deployment, { "spec.template.spec.version": "v1.33.9", "spec.strategy.type": "OnDelete" });
    expect(lineOf(draft)).toMatch(/^changing: .*OnDelete/);
  });

  test("a finding makes it stuck, and a fault that is still pending does not", () => {
    const draft = settled();
    blockDrain(draft, draft.worker(), minutes(2));
    expect(lineOf(draft)).toMatch(/^changing/);
    blockDrain(draft, draft.worker(), minutes(20));
    expect(progressIn(diagnose(draft))).toMatchObject({ state: "stuck", findings: [{ rule: "drain-blocked" }] });
  });

  test("so does a pause, once it is a finding", () => {
    const draft = settled();
    pauseCluster(draft, minutes(1));
    expect(lineOf(draft)).toBe("changing: Paused by kubectl-patch");
    pauseCluster(draft, days(1));
    expect(lineOf(draft)).toMatch(/^stuck/);
  });
});

test("the topology controller must have seen the generation too", () => {
  const draft = buildCluster();
  addTopology(draft);
  set(draft.cluster, { "metadata.generation": 2, "status.observedGeneration": 2 });
  const condition = listAt(draft.cluster, "status.conditions").find(
    (it) => textAt(it, "type") === "TopologyReconciled",
  );
  Object.assign(condition, { observedGeneration: 1 });
  expect(lineOf(draft)).toBe("changing: The present topology has not been applied");
  Object.assign(condition, { observedGeneration: 2 });
  expect(lineOf(draft)).toMatch(/^settled/);
});

test("with a version, the control plane and every group must have been asked for it", () => {
  const draft = buildCluster();
  expect(lineOf(draft, "v1.33")).toMatch(/^settled/);
  expect(lineOf(draft, "v1.34.3")).toBe("changing: Its spec asks for v1.33.4, and not yet for v1.34.3");
  set(draft.deployment, { "spec.template.spec.version": "v1.32.1" });
  for (const { machine } of draft.workers) set(machine, { "spec.version": "v1.32.1" });
  expect(lineOf(draft, "v1.33.4")).toBe(
    "changing: MachineDeployment edge-1-workers asks for v1.32.1, and not yet for v1.33.4",
  );
});

test("the Machines of a MachineSet that stands alone must have its version", () => {
  const draft = buildCluster();
  draft.remove(draft.deployment);
  const { ownerReferences } = draft.deployment.metadata;
  Object.assign(draft.machineSet.metadata, { ownerReferences, annotations: undefined, labels: undefined });
  set(draft.worker().machine, { "spec.version": "v1.32.1" });
  expect(lineOf(draft)).toMatch(/^changing: MachineSet \S+ still has Nodes at v1.32.1$/);
});

test.each([
  ["v1.33.4-vendor.1", /^settled/],
  ["v1.32.9", /^(changing|stuck): /],
])("a kubelet at %s", (kubeletVersion, line) => {
  const draft = buildCluster();
  set(draft.worker().machine, { "status.nodeInfo": { kubeletVersion } });
  for (const to of [undefined, "v1.33.4"]) expect(lineOf(draft, to)).toMatch(line);
});

test("a cluster that is being deleted has not settled", () => {
  const draft = buildCluster();
  draft.cluster.metadata.deletionTimestamp = draft.ago(seconds(5));
  expect(lineOf(draft)).toMatch(/^changing/);
});

test("neither a dump nor a cluster that cannot be read is settled or stuck", () => {
  const cache = cacheOf("mgmt", objectsOf(buildCluster()));
  const diagnosis = diagnosisOf([cache]);
  expect(progressIn(diagnosis, undefined, true).state).toBe("unknown");
  const problem = { cause: "unreachable", message: "connection refused", since: NOW } as const;
  diagnosis.invalidate("mgmt", cache.setSyncStatus({ ...cache.syncStatus, state: "lost", problem }));
  diagnosis.run(NOW + hours(1));
  expect(diagnosis.findings()).toHaveLength(1);
  expect(progressIn(diagnosis).state).toBe("unknown");
});

test("a Machine that stands alone keeps a cluster from a version", () => {
  const draft = buildCluster({ version: "v1.33.4" });
  const { machine } = addMachine(draft, draft.cluster, { version: "v1.32.5" });
  expect(lineOf(draft, "v1.33.4")).toBe(
    `changing: Machine ${machine.metadata.name} still runs another version than v1.33.4`,
  );
});
