import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { RELEASES } from "@/lib/demo/kinds";
import { objections, planFor } from "@/lib/testing/plan";
import { annotate, set } from "@/lib/demo/draft";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { halfRemoveMember, upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { holdDeletion } from "@/lib/demo/incidents/deletion";
import { breakNode, loseNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { hours, minutes } from "@/lib/kube/time";

const REMEDY = "retry-control-plane-removal";

describe.each(RELEASES)("on %s", (release) => {
  function halfRemoved(options = {}) {
    const draft = buildCluster({ release, controlPlane: "CK8s", ...options });
    halfRemoveMember(draft, minutes(47));
    return draft;
  }

  test("deletes a half-removed member, with the arithmetic, the typed name and an acknowledgement", () => {
    const draft = halfRemoved();
    const plan = planFor(draft, REMEDY, draft.member().machine);
    expect(plan).toMatchObject({
      allowed: true,
      destructive: true,
      warnings: [],
      acknowledgements: [{ id: "member-gone" }],
    });
    expect(plan.guards).toContainEqual({
      id: "quorum",
      passed: true,
      detail: "Quorum holds: 2 healthy members remain, and 3 members need 2",
    });
    expect(plan.steps).toMatchObject([
      {
        request: { method: "DELETE", body: { preconditions: { uid: draft.member().machine.metadata.uid } } },
        after: null,
      },
    ]);
  });

  test.each([
    ["quorum", (draft) => breakNode(draft, draft.member(1), hours(1))],
    ["overdue", (draft) => loseNode(draft, draft.member(), minutes(1))],
    ["node-gone", (draft) => draft.oldConditions(draft.member().machine, ["AgentHealthy"], { ago: hours(1) })],
    ["connected", (draft) => loseConnection(draft, minutes(20))],
    ["not-paused", (draft) => pauseCluster(draft, 0)],
    ["not-paused", (draft) => annotate(draft.controlPlane, "cluster.x-k8s.io/paused")],
    ["not-deleting", (draft) => set(draft.controlPlane, { "metadata.deletionTimestamp": draft.ago(0) })],
    ["no-other-change", (draft) => holdDeletion(draft, draft.member(1), "drain", 0)],
    ["no-other-change", (draft) => set(draft.member(1).machine, { "status.nodeRef": undefined })],
    [
      "no-other-change",
      (draft) => annotate(draft.controlPlane, "controlplane.cluster.x-k8s.io/remediation-in-progress"),
    ],
    ["no-other-change", (draft) => set(draft.controlPlane, { "status.replicas": 5 })],
    ["member", (draft) => set(draft.member().machine, { "metadata.ownerReferences": undefined })],
  ])("the guard %s refuses (%#)", (id, change) => {
    const draft = halfRemoved();
    change(draft);
    expect(objections(planFor(draft, REMEDY, draft.member().machine))).toContain(id);
  });

  test("one survivor of two is no quorum, whatever spec.replicas says", () => {
    const draft = halfRemoved({ members: 2 });
    set(draft.controlPlane, { "spec.replicas": 1 });
    expect(objections(planFor(draft, REMEDY, draft.member().machine))).toEqual(["quorum"]);
  });

  test("is refused for a live member, a worker, and another provider's control plane", () => {
    const draft = halfRemoved();
    expect(objections(planFor(draft, REMEDY, draft.member(1).machine))).toContain("node-gone");
    expect(objections(planFor(draft, REMEDY, draft.worker().machine))).toContain("member");
    const talos = JSON.parse(JSON.stringify(draft.objects).replaceAll("CK8sControlPlane", "TalosControlPlane"));
    expect(objections(planFor({ ...draft, objects: talos }, REMEDY, draft.member().machine))).toContain("member");
  });

  test("kubeadm's member is deleted only where a hook will clean up after it", () => {
    const draft = halfRemoved({ controlPlane: "Kubeadm" });
    expect(objections(planFor(draft, REMEDY, draft.member().machine))).toEqual(
      release === "v1.6" ? ["no-member-left"] : [],
    );
  });

  test("warns when a provider runs on the cluster itself", () => {
    const draft = halfRemoved();
    draft.add(
      "Pod",
      "capi-controller",
      { age: 0 },
      { apiVersion: "v1", "spec.nodeName": draft.worker().machine.metadata.name },
    );
    expect(planFor(draft, REMEDY, draft.member().machine).warnings).toEqual([
      expect.stringContaining("manages itself"),
    ]);
  });
});

test("no allowed plan leaves fewer healthy members than a quorum", () => {
  const AILMENTS = {
    healthy: () => {},
    lost: (draft, member) => loseNode(draft, member, hours(1)),
    notReady: (draft, member) => breakNode(draft, member, hours(1)),
    deleting: (draft, member) => holdDeletion(draft, member, "drain", hours(1)),
    joining: (_, { machine }) => set(machine, { "status.nodeRef": undefined }),
    silent: (_, { machine }) => set(machine, { status: { nodeRef: machine.status.nodeRef } }),
    uninspected: (draft, { machine }) =>
      draft.oldConditions(machine, ["AgentHealthy=Unknown/Failed", "EtcdMemberHealthy=Unknown/Failed"], {
        ago: hours(1),
      }),
  };
  const ailment = fc.oneof({ weight: 3, arbitrary: fc.constant("healthy") }, fc.constantFrom(...Object.keys(AILMENTS)));
  const controlPlanes = fc.record({
    first: fc.oneof(fc.constant("lost"), ailment),
    rest: fc.array(ailment, { maxLength: 6, size: "max" }),
    desired: fc.constantFrom(1, 3, 5, 7),
    release: fc.constantFrom(...RELEASES),
    controlPlane: fc.constantFrom("CK8s", "Kubeadm"),
  });
  let allowed = 0;
  fc.assert(
    fc.property(controlPlanes, ({ first, rest, desired, ...options }) => {
      const health = [first, ...rest];
      const draft = buildCluster({ ...options, members: health.length, workers: 1 });
      upgradeControlPlane(draft, hours(2), { surge: 0 });
      set(draft.controlPlane, { "spec.replicas": desired });
      draft.members.forEach((member, index) => AILMENTS[health[index]](draft, member));
      draft.members.forEach(({ machine }, index) => {
        if (objections(planFor(draft, REMEDY, machine)).length > 0) return;
        allowed++;
        const voters = health.filter((state) => state !== "joining").length;
        const healthyOthers = health.filter((state, other) => state === "healthy" && other !== index).length;
        expect(health[index]).toBe("lost");
        expect(healthyOthers).toBeGreaterThan(voters / 2);
      });
    }),
    { seed: 191, numRuns: 150 },
  );
  expect(allowed).toBeGreaterThan(5);
});
