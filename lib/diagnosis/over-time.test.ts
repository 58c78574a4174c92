import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { addHealthCheck, loopReplacements } from "@/lib/demo/incidents/health-checks";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker, exhaustQuota, reportError, wantWorkers } from "@/lib/demo/incidents/provisioning";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { addMachine } from "@/lib/demo/machine";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes, seconds, timestamp } from "@/lib/kube/time";
import { causesIn, diagnose, evidenceText, findingsIn } from "@/lib/testing/diagnose";
import { removeWorker, settleWorkers, Watch } from "@/lib/testing/watch";

function resume(draft) {
  set(draft.cluster, { "spec.paused": undefined });
  for (const object of draft.objects.filter(({ status }) => status))
    draft.newConditions(object, ["Paused=False/NotPaused"], { ago: 0 });
}

describe.each(RELEASES)("on %s", (release) => {
  describe("one fault keeps one id", () => {
    test("through a new message, which also moves a v1beta1 condition's time", () => {
      const draft = buildCluster({ release });
      const watch = new Watch(draft);
      for (const says of ["PLEG is not healthy", "container runtime is down", "PLEG is not healthy"]) {
        breakNode(draft, draft.worker(), 0, says);
        watch.pass(minutes(7));
      }
      expect(watch.story).toEqual(["node-unhealthy 10-"]);
      expect(watch.findings[0].since).toBe(timestamp(NOW + seconds(1)));
    });

    test("groups that fail alike share a finding, and keep it when one message changes", () => {
      const draft = buildCluster({ release });
      const fail = (machine, message) =>
        reportError(draft, machine.server, "InstanceReady=False/InstanceCreateFailed", message, hours(1));
      for (const machine of [draft.worker(), draft.member()]) fail(machine, "No valid host");
      const watch = new Watch(draft);
      fail(draft.worker(), "Quota exceeded");
      expect(watch.pass(minutes(20)).story).toEqual(["infrastructure-error 0-"]);
      expect(evidenceText(watch.findings[0])).toMatch(/Quota exceeded[^]*No valid host/);
      expect(findingsIn(draft)).toHaveLength(2);
    });
  });

  describe("a Machine that is replaced", () => {
    test("hands its error's clock to the next, and the finding stays open until one gets past it", () => {
      const draft = buildCluster({ release });
      const watch = new Watch(draft);
      for (let round = 0; round < 4; round++) {
        const worker = exhaustQuota(draft, 0);
        watch.pass(minutes(4));
        removeWorker(draft, worker);
        watch.pass(seconds(30));
      }
      expect(watch.story).toEqual(["infrastructure-error 10-"]);
      expect(watch.findings).toMatchObject([{ since: timestamp(NOW + seconds(1)), remedies: [] }]);
      expect(watch.findings).toMatchObject([{ returns: 3, lastSeenAt: timestamp(NOW + seconds(1051)) }]);

      const slow = addWorker(draft, "server", 0);
      expect(watch.pass(minutes(5)).story).toEqual(["infrastructure-error 10-"]);
      removeWorker(draft, slow);
      addWorker(draft, "node", 0);
      expect(watch.pass(minutes(6)).story).toEqual(["infrastructure-error 10-28"]);
    });

    test("is no finding when its successor is only unready for a moment", () => {
      const draft = buildCluster({ release });
      const watch = new Watch(draft);
      breakNode(draft, draft.worker(), 0);
      watch.pass(minutes(6));
      removeWorker(draft, draft.worker());
      watch.pass(minutes(5));
      const successor = addMachine(draft, draft.machineSet, { age: 0 });
      breakNode(draft, successor, 0, "cni plugin not initialized");
      expect(watch.pass(seconds(90)).story).toEqual([]);
    });

    test("gives way to the finding that says why no successor comes", () => {
      const draft = buildCluster({ release });
      breakNode(draft, draft.worker(), hours(1));
      const watch = new Watch(draft);
      removeWorker(draft, draft.worker());
      expect(watch.pass(hours(1)).story).toEqual(["node-unhealthy 0-30", "rollout-stalled 30-"]);
    });
  });

  describe("a loop", () => {
    test("is a symptom of an error on its newest Machine, however young that is", () => {
      const draft = buildCluster({ release });
      loopReplacements(draft, hours(7));
      const { server } = draft.worker(-1);
      reportError(draft, server, "InstanceReady=False/InstanceCreateFailed", "No valid host", minutes(1));
      expect(findingsIn(draft)).toMatchObject([
        { rule: "infrastructure-error", since: draft.ago(hours(7)), symptoms: [{ rule: "remediation-loop" }] },
      ]);
    });

    test("of Machines that never join adds up their waits, even if the group has no Machine at all between two quick rounds", () => {
      const draft = buildCluster({ release, workers: 0 });
      addHealthCheck(draft);
      const watch = new Watch(draft);
      for (let round = 0; round < 14; round++) {
        const worker = addWorker(draft, "node", 0);
        draft.event(draft.machineSet, "SuccessfulCreate", `Round ${round}`, { type: "Normal" });
        watch.pass(seconds(150));
        draft.event(worker.machine, "MachineMarkedUnhealthy", "No Node", { type: "Normal" });
        removeWorker(draft, worker);
        watch.pass(seconds(3));
      }
      expect(watch.story).toEqual(["node-not-joined 20-"]);
    });

    test("stays open between two Machines, and closes when one is ready", () => {
      const draft = buildCluster({ release });
      loopReplacements(draft, hours(7));
      const watch = new Watch(draft);
      removeWorker(draft, draft.worker(-1));
      watch.pass(minutes(1));
      const last = addWorker(draft, "node", 0);
      watch.pass(minutes(3));
      removeWorker(draft, last);
      addMachine(draft, draft.machineSet, { age: 0 });
      settleWorkers(draft);
      expect(watch.pass(hours(1)).story).toEqual(["remediation-loop 0-9"]);
    });
  });

  describe("a pause", () => {
    function stalledServer(pauseFor) {
      const draft = buildCluster({ release });
      const watch = new Watch(draft);
      addWorker(draft, "server", 0);
      watch.pass(minutes(30) - seconds(5));
      pauseCluster(draft, 0);
      watch.pass(pauseFor);
      resume(draft);
      return watch.pass(hours(1)).story;
    }

    test("of seconds is no progress, even just as the fault falls due", () => {
      expect(stalledServer(seconds(20))).toEqual(["provisioning-stalled 30-"]);
    });

    test("of minutes gives what it held up the time that it lost", () => {
      const draft = buildCluster({ release });
      const watch = new Watch(draft);
      addWorker(draft, "server", 0);
      watch.pass(minutes(20));
      pauseCluster(draft, 0);
      watch.pass(minutes(15));
      resume(draft);
      expect(watch.pass(hours(1)).story).toEqual(["provisioning-stalled 50-"]);
    });
  });

  test("no vague finding opens just after a cause was repaired", () => {
    const draft = buildCluster({ release });
    const template = draft.find("OpenStackMachineTemplate", "edge-1-workers");
    draft.remove(template);
    wantWorkers(draft, 3);
    draft.oldConditions(draft.machineSet, ["Resized=False/ScalingUp"], { ago: hours(2) });
    const watch = new Watch(draft).pass(minutes(5));
    draft.objects.push(template);
    expect(watch.pass(hours(1)).story).toEqual(["missing-reference 0-10", "rollout-stalled 35-"]);
  });

  describe("where nothing records a start", () => {
    test("a fault that Refloat saw begin waits its whole patience, and has that time", () => {
      const draft = buildCluster({ release });
      const watch = new Watch(draft).pass(minutes(2));
      draft.remove(draft.find("OpenStackMachineTemplate", "edge-1-workers"));
      expect(watch.pass(minutes(9)).story).toEqual(["missing-reference 7-"]);
      expect(watch.findings[0]).toHaveProperty("since", timestamp(NOW + seconds(121)));
      expect(watch.findings[0]).not.toHaveProperty("sinceIsLowerBound");
    });

    test("one that was there at the first look has only a bound", () => {
      const draft = buildCluster({ release });
      draft.remove(draft.find("OpenStackMachineTemplate", "edge-1-workers"));
      const diagnosis = diagnose(draft);
      expect([...diagnosis.findings(), ...diagnosis.clusters()]).toMatchObject([
        { rule: "missing-reference", sinceIsLowerBound: true },
        { state: "stuck", sinceIsLowerBound: true },
      ]);
    });
  });

  test("a cluster is healthy since the last time that it was not", () => {
    const draft = buildCluster({ release });
    const watch = new Watch(draft);
    const extra = addWorker(draft, "node", 0);
    watch.pass(minutes(3));
    removeWorker(draft, extra);
    wantWorkers(draft, 2);
    draft.oldConditions(draft.deployment, ["Ready", "Available"], { ago: hours(9) });
    draft.newConditions(draft.deployment, ["Available"], { ago: hours(9) });
    expect(watch.pass(hours(1)).diagnosis.clusters()).toMatchObject([
      { state: "healthy", since: timestamp(NOW + seconds(181)) },
    ]);
  });

  test("a new Machine that waits out minReadySeconds is no stall", () => {
    const draft = buildCluster({ release });
    const next = upgradeWorkers(draft, minutes(50));
    set(draft.either(next, draft.worker(-1).machine), { "spec.minReadySeconds": 2400 });
    expect(new Watch(draft).pass(hours(1)).story).toEqual(["rollout-stalled 20-"]);
  });

  test("an edit in managedFields is no progress", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, minutes(20));
    const watch = new Watch(draft).pass(minutes(5));
    const claim = { manager: "argocd", time: draft.ago(0), fieldsV1: { "f:spec": { "f:replicas": {} } } };
    set(draft.deployment, { "metadata.managedFields": [claim] });
    expect(watch.pass(hours(1)).story).toEqual(["rollout-stalled 10-"]);
  });

  describe("what is not yet due", () => {
    test("is pending, with when it will be, and in calm words if it is only a wait", () => {
      const draft = buildCluster({ release });
      breakNode(draft, draft.worker(), minutes(4));
      addWorker(draft, "node", minutes(2));
      const diagnosis = diagnose(draft);
      expect([diagnosis.findings(), diagnosis.pending()]).toMatchObject([
        [],
        [
          {
            summary: expect.stringMatching(/^A Node is not healthy: /),
            dueAt: timestamp(NOW + minutes(6)),
            remedies: [],
          },
          { summary: "Waiting for a Node to join", dueAt: timestamp(NOW + minutes(18)), clusters: ["retail/edge-1"] },
        ],
      ]);
    });

    test("leaves out a step that has only just begun", () => {
      const draft = buildCluster({ release });
      const watch = new Watch(draft);
      set(draft.cluster, { "metadata.generation": 2, "status.observedGeneration": 1 });
      expect(watch.pass(seconds(30)).diagnosis.pending()).toEqual([]);
      expect(watch.diagnosis.clusters()[0].reason).toBe("Waiting for a controller to pick up the Cluster's new spec");
      expect(watch.pass(seconds(40)).diagnosis.pending()).toHaveLength(1);
    });

    test("names the clusters behind a provider that has just stopped", () => {
      const provider = buildProvider("infrastructure-openstack", { release });
      provider.scaleToZero(minutes(1));
      expect(diagnose(buildCluster({ release }), provider).pending()).toMatchObject([
        { rule: "provider-down", clusters: ["retail/edge-1"], dueAt: timestamp(NOW + minutes(4)) },
      ]);
    });
  });
});

test("a Node's finding stays open while the controllers cannot see the Node for a moment", () => {
  const draft = buildCluster();
  addHealthCheck(draft);
  breakNode(draft, draft.worker(), hours(1));
  const watch = new Watch(draft);
  const before = structuredClone(draft.objects);
  loseConnection(draft, 0);
  watch.pass(minutes(2));
  draft.objects.splice(0, Infinity, ...before);
  expect(watch.pass(minutes(30)).story).toEqual(["node-unhealthy 0-"]);
});

test("a first look after a resume allows ten minutes, and tells the fault's true age", () => {
  const draft = buildCluster();
  addWorker(draft, "server", hours(2));
  draft.newConditions(draft.cluster, ["Paused=False/NotPaused"], { ago: minutes(4) });
  expect(causesIn(draft)).toEqual([]);
  const watch = new Watch(draft).pass(hours(1));
  expect([watch.story, watch.findings[0].since]).toEqual([["provisioning-stalled 6-"], timestamp(NOW - hours(2))]);
});
