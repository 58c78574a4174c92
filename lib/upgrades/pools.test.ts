// Groups without Machines: only their own status says which versions they run.
import { describe, expect, test } from "vitest";
import { clusterKey } from "@/lib/api/cluster-id";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { label, set } from "@/lib/demo/draft";
import { addPool } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { days, minutes } from "@/lib/kube/time";
import { diagnose } from "@/lib/testing/diagnose";
import { managedCluster } from "@/lib/testing/providers";
import { addTopology } from "@/lib/testing/upgrades";
import { progressOfCluster } from "./progress";
import { describeReadiness, judgeReadiness } from "./readiness";
import { NO_UPGRADE_HISTORY, type UpgradeRecord } from "./record";
import { describeUpgrade, upgradeRows } from "./upgrades";

const [OLD, NEW] = ["v1.32.9", "v1.33.4"];

function look(draft: ClusterDraft, to: string, last?: UpgradeRecord, now = NOW) {
  const diagnosis = diagnose(draft);
  const latest = new Map(last && [[clusterKey(last), last]]);
  const context = { diagnosis, history: { ...NO_UPGRADE_HISTORY, latest }, timeIn: () => now };
  const clusters = diagnosis.clusters();
  const { state, reason } = progressOfCluster(context, clusters[0], false, to);
  const [row] = upgradeRows(context, clusters);
  return {
    progress: `${state}: ${reason}`,
    obstacles: describeReadiness(judgeReadiness(context, clusters, to)[0])
      .checks.filter(({ result }) => result === "failed" || result === "warning")
      .map(({ id, result, detail }) => `${id} ${result}: ${detail}`),
    record: row?.record,
    upgrade: row && describeUpgrade(context, row),
  };
}

const running = (...versions: string[]) => ({
  "status.versions": versions.map((version) => ({ version, replicas: 1 })),
});

describe.each(RELEASES)("a MachinePool in %s", (release) => {
  function withPool(inTopology: boolean) {
    const draft = buildCluster({ release });
    const pool = set(addPool(draft, { instances: 2, ago: days(1) }), { "status.observedGeneration": 1 });
    if (inTopology) {
      addTopology(draft);
      set(draft.cluster, { "spec.topology.workers.machinePools": [{ name: "pool", class: "default" }] });
      label(pool, "topology.cluster.x-k8s.io/owned");
      label(pool, "topology.cluster.x-k8s.io/pool-name", "pool");
    }
    return { draft, pool };
  }

  test.each([true, false])("has not settled while a Node is behind (topology: %s)", (inTopology) => {
    const { draft, pool } = withPool(inTopology);
    set(pool, running(OLD, NEW));
    expect(look(draft, NEW).progress).toBe("changing: MachinePool edge-1-pool still has Nodes at v1.32.9");
    expect(look(draft, NEW).upgrade).toMatchObject({ to: NEW, phase: "workers" });
    set(pool, running(`${NEW}-vendor-1a2b`));
    expect(look(draft, NEW).progress).toBe("settled: The controllers have applied its spec, and it is healthy");
  });

  test("that reports no versions does not settle", () => {
    expect(look(withPool(false).draft, NEW).progress).toMatch(
      /^unchecked: .*\. Nothing reports the version that runs in MachinePool edge-1-pool$/,
    );
  });

  test("keeps a topology from taking a new version while a Node is behind", () => {
    const { draft, pool } = withPool(true);
    expect(look(draft, "v1.34.3").obstacles).toEqual([]);
    set(pool, running(OLD, NEW));
    expect(look(draft, "v1.34.3").obstacles).toEqual([
      "rollout warning: MachinePool edge-1-pool is being upgraded to v1.33.4",
      "version-step failed: The version cannot be changed while the upgrade to v1.33.4 has not reached edge-1-pool",
    ]);
  });

  test("has the skew of its oldest Node", () => {
    const { draft, pool } = withPool(false);
    set(pool, running("v1.30.2", NEW));
    expect(look(draft, "v1.34.3").obstacles).toContainEqual(
      expect.stringMatching(/^worker-skew failed: MachinePool edge-1-pool at v1.30.2 would be 4 minor/),
    );
  });

  test("ends its upgrade with its last Node, and has no estimate the first time", () => {
    const { draft, pool } = withPool(true);
    set(pool, { "spec.template.spec.version": OLD, ...running(OLD) });
    const asked = look(draft, NEW);
    set(pool, { "spec.template.spec.version": NEW, ...running(OLD, NEW) });
    const halfway = look(draft, NEW, asked.record);
    expect(halfway.upgrade).toMatchObject({
      phase: "workers",
      whyNoEstimate: "nothing has been measured for edge-1-pool",
    });
    set(pool, running(NEW));
    expect(look(draft, NEW, halfway.record, NOW + minutes(9)).record).toMatchObject({
      ended: { outcome: "done" },
      groups: [{ type: "pool", pace: minutes(9) }],
    });
  });
});

describe("a managed control plane", () => {
  function managed(spec: string, status: string | undefined): ClusterDraft {
    const { draft, machinePool } = managedCluster("AWSManaged");
    set(machinePool, { "status.observedGeneration": 1, ...running(NEW) });
    set(draft.controlPlane, { "spec.version": spec, "status.version": status });
    return draft;
  }

  test("is ready for the next minor version, though it names no patch", () => {
    const draft = managed("v1.33", NEW);
    expect(look(draft, "v1.33").progress).toMatch(/^settled/);
    expect(look(draft, "v1.34").obstacles).toEqual([]);
  });

  test("is being upgraded until it reports the version", () => {
    const { progress, upgrade, record } = look(managed("v1.34", NEW), "v1.34");
    expect(progress).toMatch(/^changing/);
    expect(upgrade).toMatchObject({ phase: "control-plane", whyNoEstimate: expect.stringMatching(/^nothing has/) });
    expect(look(managed("v1.34", "v1.34.1"), "v1.34", record).upgrade?.phase).toBe("done");
  });

  test("that its cloud has upgraded cannot go back", () => {
    expect(look(managed(NEW, "v1.34.1"), "v1.33.7").obstacles).toEqual([
      "version-step failed: v1.33.7 is older than v1.34.1, and a cluster cannot be downgraded",
    ]);
  });

  test("that reports no version does not settle", () => {
    expect(look(managed(NEW, undefined), NEW).progress).toMatch(
      /^unchecked: .*Nothing reports .* AWSManagedControlPlane/,
    );
  });
});
