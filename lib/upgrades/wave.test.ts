import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { loseNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { claimVersion } from "@/lib/demo/incidents/upgrades";
import { addPool, upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { days, hours, minutes, seconds } from "@/lib/kube/time";
import { RULES } from "@/lib/rules";
import { cacheOf, diagnose, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { addTopology, replaceMachine, setTopologyWorkers } from "@/lib/testing/upgrades";
import { RULES_BY_CHECK, withLinks } from "./checks/links";
import { progressOfCluster } from "./progress";
import { ACCEPTABLE_CHECKS, describeReadiness } from "./readiness";
import { NO_UPGRADE_HISTORY } from "./record";
import { askedVersions, describeMember, isAtRest, judgeWave, otherRollouts, splitWave } from "./wave";

const [FROM, TO] = ["v1.33.4", "v1.34.3"];

const contextOf = (diagnosis) => ({ diagnosis, history: NO_UPGRADE_HISTORY, timeIn: () => NOW });

/** The builders' clusters have no providers, so the checks that cannot be made are accepted unless a test says otherwise. */
function waveIn(diagnosis, to = TO, accepted = ACCEPTABLE_CHECKS) {
  const context = contextOf(diagnosis);
  const members = judgeWave(context, splitWave(context, diagnosis.clusters(), to), to, accepted);
  const rows = members.map((it) => describeMember(context, it, to, it.readiness && describeReadiness(it.readiness)));
  return { members, rows, others: otherRollouts(diagnosis, members).map((it) => describeMember(context, it)) };
}

const rowOf = (draft, to = TO) => waveIn(diagnose(draft), to).rows[0];

function withOldWorkers(options = {}) {
  const draft = buildCluster({ version: TO, ...options });
  for (const group of [draft.deployment, draft.machineSet]) set(group, { "spec.template.spec.version": FROM });
  for (const { machine } of draft.workers)
    set(machine, { "spec.version": FROM, "status.nodeInfo": { kubeletVersion: FROM } });
  return draft;
}

describe.each(RELEASES)("in %s", (release) => {
  test("each cluster is listed once, those that need a look first", () => {
    const [ready, paused, moving, stalled] = ["a", "b", "c", "d"].map((name) => buildCluster({ release, name }));
    pauseCluster(paused, minutes(1));
    upgradeControlPlane(moving, minutes(1));
    upgradeWorkers(stalled, hours(3));
    blockDrain(stalled, stalled.worker(), hours(3));
    const diagnosis = diagnose(ready, paused, moving, stalled, buildCluster({ release, name: "e", version: TO }));
    const { rows, others } = waveIn(diagnosis);
    expect(rows.map(({ name, state, reason }) => `${name} ${state}: ${reason}`)).toEqual([
      expect.stringMatching(/^d stalled: .* drain/),
      "c moving: Next: remove an old Machine",
      "b would-stall: Cluster b is paused by kubectl-patch",
      expect.stringMatching(/^a ready: \d+ of \d+ checks passed$/),
      "e done: Every Node runs v1.34.3",
    ]);
    expect(rows[0].finding).toBe(diagnosis.findings()[0].id);
    expect(others).toEqual([]);
    expect(askedVersions(diagnosis.clusters())).toEqual([TO, FROM]);
  });

  test("a new control plane with old workers is not done", () => {
    expect(rowOf(withOldWorkers({ release }))).toMatchObject({
      ...{ state: "ready", version: TO, workerVersion: FROM },
      ...{ nodes: 5, nodesDone: 3 },
    });
  });

  test("nor is a cluster whose Machines ask for the version, while a kubelet is old", () => {
    const draft = buildCluster({ release, version: TO });
    set(draft.worker().machine, { "status.nodeInfo": { kubeletVersion: FROM } });
    expect(rowOf(draft)).toMatchObject({ state: expect.stringMatching(/stalled|failing|moving/), workerVersion: FROM });
  });

  test("a pending error shows at once, with its time and without an estimate", () => {
    const draft = buildCluster({ release, workers: 6 });
    set(draft.deployment, { "spec.template.spec.version": TO });
    for (const ago of [22, 12, 2]) replaceMachine(draft, draft.worker(), TO, minutes(ago));
    expect(rowOf(draft)).toMatchObject({ state: "moving", estimate: expect.anything() });

    loseNode(draft, draft.member(), seconds(20));
    const diagnosis = diagnose(draft);
    const [summary] = diagnosis.clusters();
    const pending = diagnosis.pending().find(({ summary: words }) => words === summary.reason);
    const error = { reason: pending.summary, dueAt: pending.dueAt };
    expect(summary).toMatchObject({ state: "progressing", ...error });
    const [row] = waveIn(diagnosis).rows;
    expect(row).toMatchObject({ state: "failing", finding: pending.id, ...error });
    expect(row.estimate).toBeUndefined();
    expect(progressOfCluster(contextOf(diagnosis), summary, false)).toMatchObject({
      ...{ state: "changing", ...error },
      upgrade: { whyNoEstimate: "an error is pending" },
    });
  });

  test("a drain that only takes a while is no error", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, minutes(3));
    blockDrain(draft, draft.worker(), minutes(2));
    expect(rowOf(draft)).toMatchObject({ state: "moving", reason: expect.stringMatching(/^Draining /) });
  });
});

test("an upgrade that waits for a person has stalled", () => {
  const [paused, onDelete, deferred] = [buildCluster(), buildCluster(), withOldWorkers()];
  upgradeControlPlane(paused, minutes(2));
  pauseCluster(paused, minutes(1));
  set(onDelete.deployment, { "spec.template.spec.version": TO, "spec.rollout.strategy.type": "OnDelete" });
  addTopology(deferred);
  setTopologyWorkers(deferred, { metadata: { annotations: { "topology.cluster.x-k8s.io/defer-upgrade": "" } } });
  expect([paused, onDelete, deferred].map((draft) => rowOf(draft).state)).toEqual(["stalled", "stalled", "stalled"]);
});

test("a cluster that cannot be read is not checked, whatever it last was, and gives the outage", () => {
  const moving = buildCluster({ name: "moving" });
  upgradeWorkers(moving, minutes(1));
  const cache = cacheOf("mgmt", objectsOf(moving, buildCluster(), buildCluster({ name: "done", version: TO })));
  const diagnosis = diagnosisOf([cache]);
  const problem = { cause: "unreachable", message: "connection refused", since: NOW };
  diagnosis.invalidate("mgmt", cache.setSyncStatus({ ...cache.syncStatus, state: "lost", problem }));
  diagnosis.run(NOW);
  const row = { state: "not-checked", reason: expect.stringMatching(/mgmt.*(unreachable|cannot be)/) };
  expect(waveIn(diagnosis).rows).toMatchObject([row, row, row]);
});

test("a check that cannot be made, and Nodes whose version nothing reports, are not checked", () => {
  expect(waveIn(diagnose(buildCluster()), TO, []).rows).toMatchObject([{ state: "not-checked" }]);
  const draft = buildCluster({ version: TO });
  addPool(draft, { instances: 2, ago: days(1) });
  expect(rowOf(draft)).toMatchObject({
    state: "not-checked",
    reason: "Nothing reports the version that runs in MachinePool edge-1-pool",
  });
});

test("a cloud chooses the patch of its control plane", () => {
  const draft = buildCluster({ controlPlane: "AWSManaged", version: TO });
  set(draft.controlPlane, { "spec.version": "v1.34", "status.version": "v1.34.0" });
  expect(rowOf(draft).state).toBe("done");
  set(draft.controlPlane, { "status.version": "v1.33.0" });
  expect(rowOf(draft).state).not.toBe("done");
});

test("a cluster that broke after its upgrade is done, and still shows its finding", () => {
  const draft = buildCluster({ version: TO });
  loseNode(draft, draft.member(), hours(1));
  const diagnosis = diagnose(draft);
  const { members, rows } = waveIn(diagnosis);
  expect(rows).toMatchObject([{ state: "done", finding: diagnosis.findings()[0].id }]);
  expect(isAtRest(members[0])).toBe(false);
});

test("an upgrade that cannot begin has made no progress since it was asked for, and goes on once it is repaired", () => {
  const draft = buildCluster();
  set(draft.deployment, { "spec.template.spec.version": TO });
  claimVersion(draft, draft.deployment, "kubectl", minutes(20));
  const template = draft.find("OpenStackMachineTemplate", "edge-1-workers");
  draft.remove(template);
  const cache = cacheOf("mgmt", objectsOf(draft));
  const diagnosis = diagnosisOf([cache], NOW, { resolveAfter: minutes(5) });
  expect(waveIn(diagnosis).rows).toMatchObject([{ state: "stalled", since: draft.ago(minutes(20)) }]);

  diagnosis.invalidate("mgmt", cache.put(template));
  diagnosis.run(NOW + seconds(1));
  expect(diagnosis.findings()).toMatchObject([{ clearedAt: expect.any(String) }]);
  expect(progressOfCluster(contextOf(diagnosis), diagnosis.clusters()[0], false).state).toBe("changing");
});

test("a rollout that keeps its version is listed apart", () => {
  const draft = buildCluster({ version: TO });
  upgradeWorkers(draft, minutes(1), TO);
  expect(waveIn(diagnose(draft))).toMatchObject({ rows: [{ state: "done" }], others: [{ state: "moving" }] });
});

test("a check that fails leads to its finding, and a pause to its remedy", () => {
  const checksOf = (draft) => {
    const diagnosis = diagnose(draft);
    const { members, rows } = waveIn(diagnosis);
    return { checks: withLinks(diagnosis, members[0].summary, rows[0].checks), findings: diagnosis.findings() };
  };
  const [paused, incomplete] = [buildCluster(), buildCluster()];
  pauseCluster(paused, minutes(1));
  incomplete.remove(incomplete.find("OpenStackMachineTemplate", "edge-1-workers"));
  expect(checksOf(paused).checks.find(({ id }) => id === "pauses").remedy).toEqual({
    ...{ remedy: "resume", managementCluster: "mgmt", object: "Cluster/retail/edge-1" },
  });
  const { checks, findings } = checksOf(incomplete);
  expect(checks.find(({ id }) => id === "references").finding).toBe(findings[0].id);
  expect(RULES.map(({ id }) => id)).toEqual(expect.arrayContaining(Object.values(RULES_BY_CHECK).flat()));
});
