// Passing changes that must neither open a finding nor close one.
import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { loopReplacements } from "@/lib/demo/incidents/health-checks";
import { breakNode, loseNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker, exhaustQuota, reportError, wantWorkers } from "@/lib/demo/incidents/provisioning";
import { addPool, upgradeWorkers } from "@/lib/demo/incidents/workers";
import { addMachine } from "@/lib/demo/machine";
import { hours, minutes, seconds } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";
import { cacheOf, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { healNode, removeWorker, settleWorkers, Watch } from "@/lib/testing/watch";
import { Diagnosis } from "./diagnosis";

test("a sibling's blip during a loop opens nothing", () => {
  const draft = buildCluster();
  loopReplacements(draft, hours(7));
  reportError(draft, draft.worker(-1).server, "InstanceReady=False/InstanceCreateFailed", "No valid host", minutes(1));
  const watch = new Watch(draft).pass(minutes(1));
  // The builders' recount would make the group's shortage young.
  const stillShort = () =>
    draft.oldConditions(draft.deployment, ["Available=False/WaitingForAvailableMachines"], { ago: hours(7) });
  breakNode(draft, draft.worker(0), 0);
  stillShort();
  watch.pass(seconds(10));
  healNode(draft, draft.worker(0));
  stillShort();
  expect(watch.pass(minutes(2)).story).toEqual(["infrastructure-error 0-"]);
});

test("a booting replacement is not offered for replacement", () => {
  const draft = buildCluster();
  breakNode(draft, draft.worker(), hours(1));
  const watch = new Watch(draft);
  removeWorker(draft, draft.worker());
  watch.pass(minutes(3));
  const successor = addMachine(draft, draft.machineSet, { age: 0 });
  breakNode(draft, successor, 0, "cni plugin not initialized");
  watch.pass(seconds(5));
  expect(watch.findings).toMatchObject([{ remedies: [] }]);
  expect(watch.pass(minutes(10)).findings).toMatchObject([{ remedies: [{ remedy: "replace-machine" }] }]);
});

test("a sibling's blip does not resolve a finding that awaits a replacement", () => {
  const draft = buildCluster();
  breakNode(draft, draft.worker(), hours(1));
  const watch = new Watch(draft);
  removeWorker(draft, draft.worker());
  watch.pass(minutes(2));
  breakNode(draft, draft.worker(), 0);
  watch.pass(seconds(10));
  healNode(draft, draft.worker());
  expect(watch.pass(minutes(5)).story).toEqual(["node-unhealthy 0-"]);
});

test("a pending Node fault does not close an open rollout-stalled", () => {
  const draft = buildCluster();
  upgradeWorkers(draft, hours(1));
  const watch = new Watch(draft);
  breakNode(draft, draft.worker(0), 0);
  watch.pass(minutes(5));
  pauseCluster(draft, 0);
  watch.pass(minutes(15));
  expect(watch.story).toEqual(["rollout-stalled 0-"]);
});

test("a pending pause does not close an open loop", () => {
  const draft = buildCluster();
  loopReplacements(draft, hours(7));
  const watch = new Watch(draft);
  breakNode(draft, draft.worker(0), 0);
  watch.pass(minutes(5));
  pauseCluster(draft, 0);
  watch.pass(minutes(15));
  expect(watch.story).toEqual(["remediation-loop 0-"]);
});

test("a Node that is Ready for 5 s every 2 min keeps its finding until it has stayed Ready", () => {
  const draft = buildCluster();
  breakNode(draft, draft.worker(), hours(1));
  const watch = new Watch(draft);
  for (let round = 0; round < 5; round++) {
    healNode(draft, draft.worker());
    settleWorkers(draft);
    watch.pass(seconds(5));
    breakNode(draft, draft.worker(), 0);
    watch.pass(minutes(2));
  }
  expect(watch.story).toEqual(["node-unhealthy 0-"]);
  healNode(draft, draft.worker());
  settleWorkers(draft);
  expect(watch.pass(minutes(6)).story).toEqual(["node-unhealthy 0-15"]);
});

test("a Node that is Ready for 5 s every 2 min becomes a finding", () => {
  const draft = buildCluster();
  const watch = new Watch(draft);
  for (let round = 0; round < 10; round++) {
    breakNode(draft, draft.worker(), 0);
    watch.pass(minutes(2));
    healNode(draft, draft.worker());
    settleWorkers(draft);
    watch.pass(seconds(5));
  }
  expect(watch.story).toEqual(["node-unhealthy 10-"]);
});

test("a provider's error that is cleared on each retry becomes infrastructure-error", () => {
  const draft = buildCluster();
  const watch = new Watch(draft);
  const { server } = addWorker(draft, "server", 0);
  for (let round = 0; round < 10; round++) {
    reportError(draft, server, "InstanceReady=False/InstanceCreateFailed", "Quota exceeded", 0);
    watch.pass(minutes(2));
    set(server, { status: { ready: false } });
    watch.pass(seconds(5));
  }
  expect(watch.story).toEqual(["infrastructure-error 10-"]);
});

test("an unready Node that is then deleted keeps its id", () => {
  const draft = buildCluster();
  breakNode(draft, draft.worker(), hours(1));
  const watch = new Watch(draft).pass(minutes(2));
  loseNode(draft, draft.worker(), 0);
  expect(watch.pass(minutes(20)).story).toEqual(["node-unhealthy 0-"]);
});

test("scaling the bad Machine away closes its finding, though another Machine has another fault", () => {
  const draft = buildCluster();
  addWorker(draft, "node", hours(2));
  breakNode(draft, draft.worker(0), hours(1));
  const watch = new Watch(draft).pass(minutes(1));
  wantWorkers(draft, 2);
  removeWorker(draft, draft.worker(0));
  watch.pass(hours(48));
  expect(watch.findings.map(({ rule }) => rule)).toEqual(["node-not-joined"]);
});

test("two Event reasons that alternate are one finding", () => {
  const draft = buildCluster();
  const { server } = addWorker(draft, "server", minutes(15));
  draft.event(server, "FailedCreatePort", "boom", { ago: minutes(14) });
  draft.event(server, "FailedCreatePort", "boom", { ago: minutes(1) });
  const watch = new Watch(draft);
  for (const reason of ["FailedCreateServer", "FailedCreatePort", "FailedCreateServer", "FailedCreatePort"]) {
    draft.event(server, reason, "boom", { ago: 0 });
    watch.pass(minutes(2));
  }
  expect(watch.story).toEqual(["reconcile-error 0-"]);
});

test("a quota finding survives an unrelated finding that opens between two Machines", () => {
  const draft = buildCluster();
  const worker = exhaustQuota(draft, hours(1));
  breakNode(draft, draft.worker(0), minutes(9));
  const watch = new Watch(draft).pass(seconds(45));
  removeWorker(draft, worker);
  watch.pass(seconds(30));
  exhaustQuota(draft, 0);
  expect(watch.pass(minutes(20)).story).toEqual(["infrastructure-error 0-", "node-unhealthy 1-"]);
});

test("an old Node that blips every 20 min is no progress for a stalled rollout", () => {
  const draft = buildCluster();
  upgradeWorkers(draft, hours(1));
  const watch = new Watch(draft).pass(minutes(5));
  for (let round = 0; round < 12; round++) {
    breakNode(draft, draft.worker(0), 0);
    watch.pass(seconds(10));
    healNode(draft, draft.worker(0));
    watch.pass(minutes(20));
  }
  expect(watch.story).toEqual(["rollout-stalled 0-"]);
});

test.each(["join", "ready"])("a machine pool that scales up opens nothing (%s)", (step) => {
  const draft = buildCluster();
  const pool = addPool(draft, { instances: 3, ago: hours(9) });
  const watch = new Watch(draft).pass(minutes(5));
  const claim = { manager: "cluster-autoscaler", time: draft.ago(0), fieldsV1: { "f:spec": { "f:replicas": {} } } };
  set(pool, {
    "metadata.managedFields": [claim],
    "spec.replicas": 4,
    "spec.providerIDList": [...pool.spec.providerIDList, "aws:///new"],
    "status.replicas": 4,
    ...(step === "ready" && { "status.nodeRefs": [...pool.status.nodeRefs, { name: "new" }] }),
  });
  draft.oldConditions(pool, ["Ready=False/WaitingForReplicasReady", "ReplicasReady=False/WaitingForReplicasReady"], {
    ago: 0,
    severity: "Info",
  });
  watch.pass(seconds(30));
  expect(watch.story).toEqual([]);
});

test("a passing error after a long lifecycle hook waits its patience", () => {
  const draft = buildCluster();
  set(draft.cluster, { "spec.topology": { version: draft.options.version } });
  const say = (condition, message, ago) => {
    draft.oldConditions(draft.cluster, [condition], { ago, message });
    draft.newConditions(draft.cluster, [condition], { ago, message });
  };
  const watch = new Watch(draft);
  say("TopologyReconciled=False/LifecycleHookBlocking", "hook is blocking", 0);
  watch.pass(minutes(15));
  say("TopologyReconciled=False/ReconcileFailed", "the object has been modified", minutes(15));
  watch.pass(seconds(2));
  say("TopologyReconciled=False/LifecycleHookBlocking", "hook is blocking", minutes(15));
  expect(watch.pass(minutes(5)).story).toEqual([]);
});

function restart(before, draft, now) {
  const after = new Diagnosis([cacheOf("mgmt", objectsOf(draft))], { rules: RULES, objectionTo });
  after.restored = {
    memoryOf: (unit) => JSON.parse(JSON.stringify(before.memoryOf(unit) ?? null)) ?? undefined,
    watchedAt: () => NOW,
  };
  after.run(now);
  return after;
}

test.each([5, 20])("a message that changed during %i min away resets no clock", (away) => {
  const draft = buildCluster();
  breakNode(draft, draft.worker(), hours(1));
  const before = diagnosisOf([cacheOf("mgmt", objectsOf(draft))]);
  draft.placement.now = NOW + minutes(away);
  breakNode(draft, draft.worker(), minutes(1), "container runtime is down");
  expect(restart(before, draft, NOW + minutes(away)).findings()).toMatchObject([{ since: before.findings()[0].since }]);
});
