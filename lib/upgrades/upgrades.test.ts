import { describe, expect, test } from "vitest";
import { clusterKey } from "@/lib/api/cluster-id";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import type { ClusterDraft, ClusterOptions } from "@/lib/demo/cluster-draft";
import { set } from "@/lib/demo/draft";
import { upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { claimVersion } from "@/lib/demo/incidents/upgrades";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { days, minutes } from "@/lib/kube/time";
import { diagnose } from "@/lib/testing/diagnose";
import { addTopology, replaceMachine } from "@/lib/testing/upgrades";
import {
  advanceUpgrade,
  NO_UPGRADE_HISTORY,
  upgradeFactsOf,
  type GroupRecord,
  type UpgradeHistory,
  type UpgradeRecord,
} from "./record";
import { describeUpgrade, upgradeRows } from "./upgrades";

const TO = "v1.34.3";

function look(draft: ClusterDraft, history: Partial<UpgradeHistory> = {}, ...others: ClusterDraft[]) {
  const diagnosis = diagnose(draft, ...others);
  const context = { diagnosis, history: { ...NO_UPGRADE_HISTORY, ...history }, timeIn: () => NOW };
  const [row] = upgradeRows(
    context,
    diagnosis.clusters().filter(({ name }) => name === draft.name),
  );
  return { record: row?.record, upgrade: row && describeUpgrade(context, row) };
}

const minutesTo = (time = "") => (Date.parse(time) - NOW) / minutes(1);
const keyed = (record: UpgradeRecord) => new Map([[clusterKey(record), record]]);

/** Six workers, of which one was begun at each of these minutes before now. */
function workersUnderWay(begun: number[], fields = {}, options: Partial<ClusterOptions> = {}): ClusterDraft {
  const draft = buildCluster({ workers: 6, ...options });
  set(draft.deployment, { "spec.template.spec.version": TO, ...fields });
  for (const ago of begun) replaceMachine(draft, draft.worker(), TO, minutes(ago));
  return draft;
}

function askedToUpgrade(options: Partial<ClusterOptions> = {}): ClusterDraft {
  const draft = buildCluster(options);
  addTopology(draft);
  set(draft.cluster, { "spec.topology.version": TO });
  claimVersion(draft, draft.cluster, "kustomize-controller", minutes(25));
  return draft;
}

function finishControlPlane(draft: ClusterDraft): void {
  set(draft.controlPlane, { "spec.version": TO, "status.version": TO });
  for (const ago of [24, 18, 12]) replaceMachine(draft, draft.member(), TO, minutes(ago), minutes(4));
  draft.newConditions(draft.controlPlane, ["RollingOut=False/NotRollingOut"], { ago: minutes(6) });
}

describe.each(RELEASES)("in %s", (release) => {
  test("a cluster at rest, or in a rollout that keeps its version, has no upgrade", () => {
    const draft = buildCluster({ release });
    expect(look(draft).upgrade).toBeUndefined();
    upgradeWorkers(draft, minutes(1), draft.options.version);
    expect(look(draft).upgrade).toBeUndefined();
  });

  test("a topology's upgrade is one row through all its phases, and keeps its start", () => {
    const draft = askedToUpgrade({ release });
    const asked = look(draft);
    expect(asked.upgrade).toMatchObject({
      phase: "not-started",
      from: ["v1.33.4"],
      to: TO,
      done: 0,
      desired: 5,
      startedBy: "kustomize-controller",
    });

    set(draft.controlPlane, { "spec.version": TO });
    expect(look(draft).upgrade?.groups).toHaveLength(2);
    finishControlPlane(draft);
    claimVersion(draft, draft.cluster, "kubectl-edit", minutes(1));
    const halfway = look(draft, { latest: keyed(asked.record) });
    expect(halfway.upgrade).toMatchObject({
      phase: "workers",
      done: 3,
      startedAt: draft.ago(minutes(25)),
      startedBy: "kustomize-controller",
    });

    set(draft.deployment, { "spec.template.spec.version": TO });
    for (const ago of [5, 3]) replaceMachine(draft, draft.worker(), TO, minutes(ago), minutes(1));
    const { upgrade, record } = look(draft, { latest: keyed(halfway.record) });
    expect(upgrade).toMatchObject({
      phase: "done",
      done: 5,
      endedAt: draft.ago(minutes(2)),
      slowestStep: { name: "the control plane" },
    });
    expect(upgrade?.progress.map(({ at }) => minutesTo(at))).toEqual([-20, -14, -8, -4, -2]);
    expect(record.id).toBe(asked.record.id);
  });

  test("a stalled upgrade has its finding and no estimate", () => {
    const draft = workersUnderWay([50, 40], {}, { release });
    blockDrain(draft, draft.worker(), minutes(30));
    expect(look(draft).upgrade).toMatchObject({
      phase: "stalled",
      whyNoEstimate: "it has stalled",
      blockedBy: { severity: "warning" },
    });
    expect(look(draft).upgrade?.estimate).toBeUndefined();
  });
});

test("a first look in mid-upgrade finds the control plane that has already ended", () => {
  const draft = askedToUpgrade();
  finishControlPlane(draft);
  expect(look(draft).upgrade).toMatchObject({ phase: "workers", done: 3, desired: 5 });
});

test("an upgrade that cannot begin for a missing template has stalled", () => {
  const draft = askedToUpgrade();
  draft.remove(draft.find("OpenStackMachineTemplate", "edge-1-workers"));
  expect(look(draft).upgrade).toMatchObject({
    phase: "stalled",
    blockedBy: { summary: expect.stringContaining("does not exist") },
  });
});

describe("the estimate", () => {
  test("goes by the gaps between this group's new Machines", () => {
    const { estimate } = look(workersUnderWay([22, 12, 2])).upgrade;
    // The third has 8 minutes to go, and three more follow.
    expect([estimate?.earliestAt, estimate?.expectedAt, estimate?.latestAt].map(minutesTo)).toEqual([32, 38, 48]);
    expect(estimate?.basis).toBe("edge-1-workers takes 10 min per Machine, as measured in this upgrade.");
  });

  test("says when its step is overdue, and workers that wait for their control plane are not", () => {
    expect(minutesTo(look(workersUnderWay([22, 12, 2])).upgrade.estimate?.overdueAt)).toBe(11);
    const draft = workersUnderWay([]);
    replaceMachine(draft, draft.worker(), "v1.33.4", days(9), minutes(1));
    draft.newConditions(draft.deployment, ["RollingOut=True/RollingOut"], { ago: minutes(13) });
    set(draft.controlPlane, { "spec.version": TO });
    for (const ago of [12, 2]) replaceMachine(draft, draft.member(), TO, minutes(ago));
    expect(minutesTo(look(draft).upgrade.estimate?.overdueAt)).toBe(11);
  });

  test("leaves out a stall that is over", () => {
    const stalled = workersUnderWay([200]);
    blockDrain(stalled, stalled.worker(), minutes(190));
    const { estimate } = look(workersUnderWay([200, 12, 2]), { latest: keyed(look(stalled).record) }).upgrade;
    expect(minutesTo(estimate?.expectedAt)).toBe(38);
  });

  test("keeps the pace of a chained upgrade's first step for the next", () => {
    const draft = askedToUpgrade({ members: 1, workers: 0 });
    set(draft.cluster, { "spec.topology.version": "v1.35.0" });
    draft.remove(draft.deployment, draft.machineSet);
    upgradeControlPlane(draft, minutes(7));
    const latest = keyed(look(draft).record);
    draft.remove(draft.member().machine);
    upgradeControlPlane(draft, minutes(2), { version: "v1.35.0" });
    expect(minutesTo(look(draft, { latest }).upgrade.estimate?.expectedAt)).toBe(3);
  });

  test("allows for surge", () => {
    const { estimate } = look(
      workersUnderWay([12, 12, 2, 2], { "spec.rollout.strategy.rollingUpdate.maxSurge": 2 }),
    ).upgrade;
    expect(minutesTo(estimate?.expectedAt)).toBe(18);
    expect(estimate?.basis).toContain("2 at a time");
  });

  const pastOf = (draft: ClusterDraft, groups: Partial<GroupRecord>[]) =>
    keyed({
      ...look(draft).record,
      id: "earlier",
      to: "v1.33.4",
      groups: groups as GroupRecord[],
      ended: { at: NOW - days(9), outcome: "done" },
    });

  test("else by the cluster's last upgrade, to which it adds today's minReadySeconds", () => {
    const draft = workersUnderWay([2], { "spec.template.spec.minReadySeconds": 300 });
    const latest = pastOf(draft, [{ object: "MachineDeployment/retail/edge-1-workers", pace: minutes(5) }]);
    const { estimate } = look(draft, { latest }).upgrade;
    expect(minutesTo(estimate?.expectedAt)).toBe(58);
    expect(estimate?.basis).toBe(
      "edge-1-workers takes 5 min per Machine, plus 5 min of minReadySeconds, as in this cluster's last upgrade.",
    );
  });

  test("else by its class, and a chained upgrade replaces the control plane for each minor version", () => {
    const [draft, sibling] = [askedToUpgrade(), askedToUpgrade({ name: "edge-2" })];
    claimVersion(draft, draft.cluster, "kubectl", minutes(1));
    const latest = pastOf(
      sibling,
      look(sibling).record.groups.map((group) => ({ ...group, pace: minutes(10) })),
    );
    const { estimate } = look(draft, { latest }, sibling).upgrade;
    expect(minutesTo(estimate?.expectedAt)).toBe(50);
    expect(estimate?.basis).toContain("in other clusters of its class");
    set(draft.cluster, { "spec.topology.version": "v1.35.0" });
    expect(minutesTo(look(draft, { latest }, sibling).upgrade.estimate?.expectedAt)).toBe(80);
  });

  test("else by how long its Machines took to start, and what the control plane needed beyond that", () => {
    const draft = askedToUpgrade();
    finishControlPlane(draft);
    replaceMachine(draft, draft.worker(), "v1.33.4", days(9), minutes(3));
    // Each member took 6 minutes, of which 4 to start. So each of the two workers takes 3 and 2.
    expect(minutesTo(look(draft).upgrade.estimate?.expectedAt)).toBe(10);
  });

  test("else only by how long its Machines took to start", () => {
    const draft = workersUnderWay([]);
    replaceMachine(draft, draft.worker(), TO, minutes(3), minutes(3));
    expect(look(draft).upgrade.estimate?.basis).toContain("3 min per Machine, going by its Machines' start-up alone");
  });

  test.each([
    ["nothing has been measured for edge-1-workers", workersUnderWay([2])],
    ["edge-1-workers is taking longer than was measured", workersUnderWay([34, 24, 14])],
    [
      "edge-1-workers waits for its old Machines to be deleted",
      workersUnderWay([12, 2], { "spec.rollout.strategy.type": "OnDelete" }),
    ],
    ["edge-1-workers is paused", workersUnderWay([12, 2], { "spec.paused": true })],
  ])("is withheld: %s", (whyNoEstimate, draft) => {
    const { estimate, ...upgrade } = look(draft).upgrade;
    expect([estimate, upgrade.whyNoEstimate]).toEqual([undefined, whyNoEstimate]);
  });
});

describe("a record", () => {
  function advance(last: UpgradeRecord, draft: ClusterDraft, now = NOW) {
    const diagnosis = diagnose(draft);
    const [cluster] = diagnosis.clusters();
    return advanceUpgrade(last, {
      cluster,
      facts: upgradeFactsOf(diagnosis, cluster),
      rollouts: diagnosis.rollouts(),
      now,
    });
  }
  const outcomes = (records: UpgradeRecord[]) => records.map(({ to, ended }) => `${to} ${ended?.outcome ?? "open"}`);

  test("ends when another version is asked for, or the cluster is made again", () => {
    const { record } = look(workersUnderWay([2]));
    const later = workersUnderWay([2], { "spec.template.spec.version": "v1.34.9" });
    expect(outcomes(advance(record, later))).toEqual(["v1.34.3 superseded", "v1.34.9 open"]);
    expect(outcomes(advance(record, buildCluster({ site: "again" })))).toEqual(["v1.34.3 deleted"]);
  });

  test("is not overwritten by the second attempt after a rollback", () => {
    const { version } = buildCluster().options;
    const { record: first } = look(workersUnderWay([2]));
    const [, back] = advance(first, workersUnderWay([2], { "spec.template.spec.version": version }));
    const [, second] = advance(back, workersUnderWay([2]));
    expect([back.to, second.to]).toEqual([version, TO]);
    expect(second.id).not.toBe(first.id);
  });

  test("goes on if the workers follow their control plane within a day", () => {
    const draft = buildCluster();
    set(draft.controlPlane, { "spec.version": TO });
    const { record } = look(draft);
    finishControlPlane(draft);
    const [ended] = advance(record, draft);
    expect(ended.groups).toMatchObject([{ pace: minutes(6), endedAt: NOW - minutes(6) }]);
    set(draft.deployment, { "spec.template.spec.version": TO });
    expect(advance(ended, draft)).toMatchObject([{ id: record.id, ended: undefined, groups: { length: 2 } }]);
    expect(advance(ended, draft, NOW + days(2))[0].id).not.toBe(record.id);
  });
});
