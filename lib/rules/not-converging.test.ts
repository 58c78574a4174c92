import { test, expect } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { addWorker, wantWorkers } from "@/lib/demo/incidents/provisioning";
import { addMachine } from "@/lib/demo/machine";
import { hours, minutes, seconds } from "@/lib/kube/time";
import { removeWorker, settleWorkers, Watch } from "@/lib/testing/watch";

/** Gives the function that resizes the workers as a manager, and lets time pass. */
function resizer() {
  const draft = buildCluster({ members: 1, workers: 1 });
  const watch = new Watch(draft);
  function resize(replicas, manager, time) {
    while (draft.workers.length < replicas) addMachine(draft, draft.machineSet, { age: 0 });
    while (draft.workers.length > replicas) removeWorker(draft, draft.worker(-1));
    wantWorkers(draft, replicas);
    settleWorkers(draft);
    const claim = { manager, time: draft.ago(0), fieldsV1: { "f:spec": { "f:replicas": {} } } };
    set(draft.deployment, { "metadata.managedFields": [claim] });
    watch.pass(time);
  }
  return { draft, watch, resize };
}

test("two managers that undo each other are named, also across a restart, and the finding ends when they stop", () => {
  const { watch, resize } = resizer();
  for (let round = 0; round < 6; round++) {
    resize(2 + (round % 2), "cluster-autoscaler", minutes(5));
    watch.restart();
    resize(1, "kustomize-controller", minutes(1));
  }
  expect(watch.findings).toMatchObject([
    {
      object: "MachineDeployment/retail/edge-1-workers",
      summary:
        "edge-1-workers keeps making and destroying Machines: cluster-autoscaler and kustomize-controller fight over its spec.replicas",
    },
  ]);
  expect(watch.pass(hours(1)).story).toEqual(["not-converging 25-49"]);
});

test("an autoscaler's own ups and downs are no finding", () => {
  const { watch, resize } = resizer();
  for (const replicas of [3, 1, 3, 1, 2, 4, 1, 3, 1, 3, 1, 2, 1]) resize(replicas, "cluster-autoscaler", minutes(3));
  expect(watch.story).toEqual([]);
});

test.each([
  ["each new Machine after 3 min", minutes(3), ["not-converging 23-"]],
  ["a Machine every 8 min, as a spot market does", minutes(8), []],
])("something that deletes %s gives ", (_, life, story) => {
  const { draft, watch, resize } = resizer();
  for (let round = 0; round < 10; round++) {
    resize(2, "kubectl", life);
    removeWorker(draft, draft.worker(-1));
  }
  expect(watch.story).toEqual(story);
});

test.each([
  ["one long rollout of young Machines", false, []],
  ["a rollout whose new Machines are outdated at once", true, ["not-converging"]],
])("%s", (_, isEndless, rules) => {
  const { draft, watch, resize } = resizer();
  resize(isEndless ? 2 : 12, "kubectl", minutes(1));
  const outdate = ({ machine }) => draft.newConditions(machine, ["UpToDate=False/NotUpToDate"], { ago: 0 });
  draft.workers.forEach(outdate);
  for (let step = 0; step < 12; step++) {
    watch.pass(minutes(3));
    set(draft.worker(0).machine, { "metadata.deletionTimestamp": draft.ago(0) });
    watch.pass(seconds(10));
    removeWorker(draft, draft.worker(0));
    const made = addMachine(draft, draft.machineSet, { age: 0 });
    settleWorkers(draft);
    if (isEndless) outdate(made);
  }
  expect(watch.findings.map(({ rule }) => rule)).toEqual(rules);
});

test("an autoscaler that keeps giving up on Machines that never come up is a finding", () => {
  const { draft, watch, resize } = resizer();
  for (let round = 0; round < 5; round++) {
    addWorker(draft, "node", 0);
    watch.pass(minutes(15));
    resize(1, "cluster-autoscaler", minutes(5));
  }
  expect(watch.findings).toMatchObject([{ summary: expect.stringContaining("none of them becomes ready") }]);
});

test("a fight that costs only old Machines is a finding", () => {
  const draft = buildCluster({ members: 1, workers: 8 });
  const watch = new Watch(draft);
  const claim = (manager) =>
    set(draft.deployment, {
      "metadata.managedFields": [{ manager, time: draft.ago(0), fieldsV1: { "f:spec": { "f:replicas": {} } } }],
    });
  for (let round = 0; round < 6; round++) {
    addMachine(draft, draft.machineSet, { age: 0 });
    wantWorkers(draft, 9);
    claim("cluster-autoscaler");
    watch.pass(minutes(3));
    set(draft.worker(0).machine, { "metadata.deletionTimestamp": draft.ago(0) });
    wantWorkers(draft, 8);
    claim("argocd-controller");
    watch.pass(seconds(10));
    removeWorker(draft, draft.worker(0));
    watch.pass(minutes(2));
  }
  expect(watch.findings).toMatchObject([{ rule: "not-converging" }]);
});
