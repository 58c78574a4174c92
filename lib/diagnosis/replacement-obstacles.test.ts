import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, set } from "@/lib/demo/draft";
import { holdDeletion } from "@/lib/demo/incidents/deletion";
import { loseServer } from "@/lib/demo/incidents/failures";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { addWorker, exhaustQuota, reportError, wantWorkers } from "@/lib/demo/incidents/provisioning";
import { hookWorkers } from "@/lib/demo/incidents/upgrades";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnosisOf, objectsOf, trimAll } from "@/lib/testing/diagnose";
import { objections, planOn } from "@/lib/testing/plan";

const REFUSED = 'Post "https://cloud.example.com/sdk": dial tcp 192.0.2.1:443: connect: connection refused';

describe.each(RELEASES)("on %s", (release) => {
  function withDeadNode() {
    const draft = buildCluster({ release, infrastructure: "VSphere", workers: 3 });
    breakNode(draft, draft.worker(), hours(1));
    return draft;
  }

  function judge(draft, ...more) {
    const diagnosis = diagnose(draft, ...more);
    const { machine } = draft.worker();
    const plan = planOn(diagnosis, "mgmt", "replace-machine", machine);
    const hasButton = diagnosis
      .findings()
      .some(({ remedies }) => remedies.some((it) => it.remedy === "replace-machine" && it.object === plan.object));
    return { plan, hasButton, advice: diagnosis.findings().map(({ advice }) => advice) };
  }

  test.each([
    [
      "the cloud has been unreachable for a minute",
      (draft) => reportError(draft, draft.infrastructure, "Available=False/Unreachable", REFUSED, minutes(1)),
      "VSphereCluster",
    ],
    [
      "only its own server says that the cloud is unreachable",
      (draft) => reportError(draft, draft.worker().infrastructure, "Up=False/ProbeFailed", REFUSED, minutes(20)),
      "connection refused",
    ],
    ["a new Machine of its group has met a quota", (draft) => exhaustQuota(draft, minutes(2)), "VSphereMachine"],
    ["a new Machine of its group never joins", (draft) => addWorker(draft, "node", hours(1)), "has not joined"],
    ["its MachineSet is short of Machines", (draft) => wantWorkers(draft, 4), "only 3 of its 4"],
    [
      "its MachineSet is told to make none",
      (draft) => annotate(draft.machineSet, "cluster.x-k8s.io/disable-machine-create", "true"),
      "Remove its annotation",
    ],
    [
      "a hook that it has too holds another Machine",
      (draft) => {
        hookWorkers(draft);
        holdDeletion(draft, draft.worker(1), "preDrain", hours(1));
      },
      "hook",
    ],
    [
      "its provider cannot delete another server",
      (draft) => {
        holdDeletion(draft, draft.worker(1), "infrastructure", hours(1));
        set(draft.worker(1).infrastructure, { "metadata.deletionTimestamp": draft.ago(hours(1)) });
      },
      "does not finish",
    ],
  ])("a dead worker is not replaced while %s", (_, plant, reason) => {
    const draft = withDeadNode();
    plant(draft);
    const { plan, hasButton, advice } = judge(draft);
    expect(objections(plan)).toEqual(["successor"]);
    expect(plan.guards.find(({ id }) => id === "successor").detail).toContain(reason);
    expect(hasButton).toBe(false);
    expect(advice).toContainEqual(expect.stringContaining("Replace no Machine as things stand"));
  });

  test("a provider that went down a minute ago stops it, although that is no finding yet", () => {
    const provider = buildProvider("infrastructure-vsphere", { release });
    provider.crash(minutes(1));
    const { plan, hasButton } = judge(withDeadNode(), provider);
    expect([objections(plan), hasButton]).toEqual([["successor"], false]);
  });

  test.each([
    ["nothing else is wrong", () => {}],
    ["another Machine is just starting", (draft) => addWorker(draft, "node", minutes(2))],
    ["another server is lost too", (draft) => loseServer(draft, draft.worker(1), hours(1))],
    [
      "its finding is folded under the loss of its VM",
      (draft) =>
        reportError(draft, draft.worker().infrastructure, "Up=False/NotFoundByBIOSUUID", "vm not found", hours(1)),
    ],
  ])("it is offered and allowed while %s", (_, plant) => {
    const draft = withDeadNode();
    plant(draft);
    expect(judge(draft)).toMatchObject({ plan: { allowed: true }, hasButton: true });
  });

  test("a dead worker that is just being deleted does not keep the next from being replaced", () => {
    const draft = withDeadNode();
    breakNode(draft, draft.worker(1), hours(1));
    const cache = cacheOf("mgmt", objectsOf(draft));
    const diagnosis = diagnosisOf([cache]);
    holdDeletion(draft, draft.worker(1), "infrastructure", 0);
    diagnosis.invalidate("mgmt", cache.put(trimAll([draft.worker(1).machine])[0]));
    diagnosis.run(NOW + 1000);
    expect(planOn(diagnosis, "mgmt", "replace-machine", draft.worker().machine).allowed).toBe(true);
  });

  test("Machines that never joined do not keep each other from being replaced", () => {
    const draft = buildCluster({ release });
    const stalled = [addWorker(draft, "node", hours(1)), addWorker(draft, "node", hours(2))];
    const diagnosis = diagnose(draft);
    for (const { machine } of stalled) expect(planOn(diagnosis, "mgmt", "replace-machine", machine).allowed).toBe(true);
  });

  test("nothing is rolled out while the cloud is unreachable", () => {
    const draft = buildCluster({ release, infrastructure: "VSphere" });
    reportError(draft, draft.infrastructure, "Available=False/Unreachable", REFUSED, minutes(1));
    for (const group of [draft.controlPlane, draft.deployment])
      expect(objections(planOn(diagnose(draft), "mgmt", "roll-out", group))).toEqual(["successor"]);
  });
});
