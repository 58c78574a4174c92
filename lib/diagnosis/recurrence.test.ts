import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeImpact } from "@/lib/api/finding-words";
import { ObjectCache } from "@/lib/capi/cache/object-cache";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { exhaustQuota, wantWorkers } from "@/lib/demo/incidents/provisioning";
import { addMachine } from "@/lib/demo/machine";
import { hours, minutes, seconds, timestamp } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";
import { cacheOf, diagnose, diagnosisOf, headlines, objectsOf } from "@/lib/testing/diagnose";
import { healNode, removeWorker, settleWorkers, Watch } from "@/lib/testing/watch";
import { Diagnosis } from "./diagnosis";

/** Breaks and heals a worker's Node for each pair of durations. */
function flap(watch, draft, spells, between = () => {}) {
  for (const [down, up] of spells) {
    breakNode(draft, draft.worker(), 0);
    watch.pass(down);
    healNode(draft, draft.worker());
    settleWorkers(draft);
    watch.pass(up);
    between();
  }
  return watch;
}

const times = (count, down, up) => Array.from({ length: count }, () => [down, up]);

test("a fault that keeps returning adds up its time, and closes only after clearly longer than its gaps", () => {
  const draft = buildCluster();
  const watch = flap(new Watch(draft), draft, times(6, minutes(4), minutes(4)));
  expect(watch.story).toEqual(["node-unhealthy 18-"]);
  expect(watch.diagnosis.clusters()).toMatchObject([{ state: "stuck" }]);
  expect(watch.findings).toMatchObject([{ since: timestamp(NOW + seconds(1)), returns: 5, remedies: [] }]);
  expect(describeImpact(watch.findings[0], NOW + minutes(48) + seconds(1))).toBe(
    "returned 5 times · cleared 4 min ago; closes in 2 min unless it returns",
  );
  expect(watch.pass(hours(1)).story).toEqual(["node-unhealthy 18-50"]);
});

test("a restart in every gap changes nothing", () => {
  const draft = buildCluster();
  const watch = new Watch(draft);
  flap(watch, draft, times(6, minutes(4), minutes(4)), () => watch.restart());
  expect(watch.pass(hours(1)).story).toEqual(["node-unhealthy 18-50"]);
});

test("a fault that is there for a quarter of the time or more opens once, whatever its rhythm", () => {
  const rhythm = fc.record({ down: fc.integer({ min: 100, max: 900 }), up: fc.integer({ min: 1, max: 290 }) });
  fc.assert(
    fc.property(rhythm, ({ down, up }) => {
      const draft = buildCluster({ members: 1, workers: 1 });
      const watch = flap(new Watch(draft), draft, times(10, seconds(down), seconds(up)));
      expect(watch.story).toEqual([expect.stringMatching(/^node-unhealthy \d+-$/)]);
    }),
    { seed: 7, numRuns: 8 },
  );
});

test("rare blips never add up", () => {
  const draft = buildCluster({ members: 1, workers: 1 });
  expect(flap(new Watch(draft), draft, times(30, seconds(30), minutes(8))).story).toEqual([]);
});

test("a blip soon after a finding has closed does not reopen it, and a relapse does so early, from its own start", () => {
  const draft = buildCluster();
  const spells = [
    [minutes(12), minutes(10)],
    [seconds(20), minutes(2)],
    [minutes(5), 0],
  ];
  const watch = flap(new Watch(draft), draft, spells);
  expect(watch.story).toEqual(["node-unhealthy 10-17", "node-unhealthy 26-"]);
  expect(watch.findings[0].since).toBe(timestamp(NOW + minutes(22) + seconds(1)));
});

test("a cluster whose fault has cleared for the first time is healthy, while the finding waits", () => {
  const draft = buildCluster();
  const watch = flap(new Watch(draft), draft, [[minutes(12), minutes(1)]]);
  expect([watch.story, watch.diagnosis.clusters()[0].state]).toEqual([["node-unhealthy 10-"], "healthy"]);
});

describe("replacements", () => {
  function replace(draft, watch, { serves, isSick, spot = false }) {
    const worker = addMachine(draft, draft.machineSet, { age: 0 });
    set(worker.infrastructure, { "status.interruptible": spot });
    wantWorkers(draft, 3);
    settleWorkers(draft);
    watch.pass(serves);
    breakNode(draft, worker, 0);
    watch.pass(isSick);
    removeWorker(draft, worker);
    watch.pass(seconds(30));
  }

  test.each([
    ["that die two minutes after joining are one finding", { serves: minutes(2) }, ["node-unhealthy 20-"]],
    ["that serve for longer than the patience are none", { serves: minutes(15) }, []],
    ["on spot instances are none", { serves: minutes(2), spot: true }, []],
  ])("%s", (_, life, story) => {
    const draft = buildCluster();
    const watch = new Watch(draft);
    for (let round = 0; round < 8; round++) replace(draft, watch, { isSick: minutes(3), ...life });
    expect(watch.story).toEqual(story);
  });

  test("keep a pending fault listed between two Machines", () => {
    const draft = buildCluster();
    const watch = new Watch(draft);
    const worker = exhaustQuota(draft, 0);
    watch.pass(minutes(5));
    removeWorker(draft, worker);
    expect(watch.pass(minutes(1)).diagnosis.pending()).toContainEqual(
      expect.objectContaining({ rule: "infrastructure-error", lastSeenAt: timestamp(NOW + seconds(301)) }),
    );
  });
});

test("a pause that GitOps restores is the same finding", () => {
  const draft = buildCluster();
  pauseCluster(draft, hours(1));
  const watch = new Watch(draft);
  set(draft.cluster, { "spec.paused": undefined });
  draft.newConditions(draft.cluster, ["Paused=False/NotPaused"], { ago: 0 });
  watch.pass(minutes(3));
  pauseCluster(draft, 0);
  expect(watch.pass(minutes(20)).story).toEqual(["paused 0-"]);
  expect(watch.findings).toMatchObject([{ returns: 1, remedies: [{ remedy: "resume" }] }]);
});

describe("a missing template", () => {
  function loseTemplate() {
    const draft = buildCluster();
    const template = draft.find("OpenStackMachineTemplate", "edge-1-workers");
    draft.remove(template);
    return { draft, template, watch: new Watch(draft).pass(minutes(1)) };
  }

  test("stays one finding when the reference is changed to another wrong name", () => {
    const { draft, watch } = loseTemplate();
    for (const group of [draft.deployment, draft.machineSet])
      set(group, { "spec.template.spec.infrastructureRef.name": "typo" });
    expect(watch.pass(minutes(20)).story).toEqual(["missing-reference 0-"]);
    expect(watch.findings[0].object).toBe("OpenStackMachineTemplate/retail/typo");
  });

  test("offers to wake the controller once it is back", () => {
    const { draft, template, watch } = loseTemplate();
    draft.objects.push(template);
    expect(watch.pass(minutes(1)).findings).toMatchObject([
      {
        summary: "OpenStackMachineTemplate edge-1-workers was missing",
        remedies: [{ remedy: "reconcile-now", object: "MachineSet/retail/edge-1-workers-r1" }],
      },
    ]);
  });
});

test("a new message on a condition that has long been False does not take its age", () => {
  const draft = buildCluster();
  const { machine } = draft.member();
  const say = (state, message) =>
    draft.newConditions(machine, [`EtcdMemberHealthy=${state}`], {
      ago: draft.placement.now - NOW + hours(1),
      message,
    });
  say("Unknown/ConnectionDown", "No probe yet");
  const watch = new Watch(draft).pass(minutes(1));
  const before = watch.story;
  say("Unknown/InspectionFailed", "Failed to connect to etcd");
  watch.pass(seconds(2));
  expect(watch.story).toEqual(before);
  expect(watch.diagnosis.pending()).toMatchObject([{ rule: "etcd-unhealthy", since: timestamp(NOW + seconds(61)) }]);
});

test("outages of a management cluster add up, and the finding closes as soon as it is read again", () => {
  const cache = cacheOf("mgmt", objectsOf(buildCluster()));
  const connected = cache.syncStatus;
  const diagnosis = diagnosisOf([cache], NOW, { resolveAfter: minutes(5) });
  const at = (time, isLost) => {
    const problem = { cause: "unreachable", message: "refused", since: NOW + time, lastReadAt: NOW + time };
    if (isLost !== undefined)
      diagnosis.invalidate("mgmt", cache.setSyncStatus(isLost ? { ...connected, state: "lost", problem } : connected));
    diagnosis.run(NOW + time);
    return `${diagnosis.clusters()[0].state} ${diagnosis.findings().length}`;
  };
  expect([
    at(0, true),
    at(seconds(90), false),
    at(seconds(120), true),
    at(seconds(160)),
    at(seconds(170), false),
  ]).toEqual(["unknown 0", "healthy 0", "unknown 0", "unknown 1", "healthy 0"]);
});

test("after a restart during an outage, open findings stay and are stale", () => {
  const draft = buildCluster();
  breakNode(draft, draft.worker(), hours(1));
  const before = diagnose(draft);
  const cache = new ObjectCache("mgmt");

  const after = new Diagnosis([cache], { rules: RULES, objectionTo });
  const { key } = before.cluster(before.clusters()[0]);
  after.restored = { memoryOf: (unit) => before.memoryOf(unit), unitsIn: () => [key], watchedAt: () => NOW };
  const problem = { cause: "unreachable", message: "refused", since: NOW };
  after.invalidate("mgmt", cache.setSyncStatus({ state: "lost", kinds: [], problem }));
  after.run(NOW + minutes(1));
  expect(after.findings()).toMatchObject([{ id: before.findings()[0].id, stale: true, clusters: ["retail/edge-1"] }]);
});

test("a round ends, and reports a new fault, although every cluster changes again during each pause", () => {
  const drafts = ["a", "b", "c"].map((name) => buildCluster({ name }));
  const cache = cacheOf("mgmt", objectsOf(...drafts));
  const diagnosis = diagnosisOf([cache]);
  breakNode(drafts[2], drafts[2].worker(), hours(1));
  for (let step = 0; step < 12; step++) {
    for (const object of objectsOf(...drafts)) diagnosis.invalidate("mgmt", cache.put(object));
    diagnosis.run(NOW, () => true);
  }
  expect([headlines(diagnosis.findings()).length, diagnosis.isSettled]).toEqual([1, false]);
});
