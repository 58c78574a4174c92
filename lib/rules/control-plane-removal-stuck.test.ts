import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { RELEASES } from "@/lib/demo/kinds";
import { annotate, set } from "@/lib/demo/draft";
import {
  failComponent,
  halfRemoveMember,
  holdAtCleanupHook,
  upgradeControlPlane,
} from "@/lib/demo/incidents/control-plane";
import { holdDeletion } from "@/lib/demo/incidents/deletion";
import { breakNode, loseNode } from "@/lib/demo/incidents/nodes";
import { hours, minutes } from "@/lib/kube/time";
import { evidenceText, findingsIn } from "@/lib/testing/diagnose";

const stuckIn = (draft) =>
  findingsIn(draft)
    .filter(({ rule }) => rule === "control-plane-removal-stuck")
    .map(({ object, remedies }) => [
      draft.members.findIndex(({ machine }) => object.endsWith(machine.metadata.name)),
      ...remedies.map(({ remedy }) => remedy),
    ]);

describe.each(RELEASES)("Canonical Kubernetes on %s", (release) => {
  const build = () => buildCluster({ release, controlPlane: "CK8s" });

  test("a member whose Node is gone is offered a nudge first, and then deletion", () => {
    const draft = build();
    halfRemoveMember(draft, minutes(47));
    expect(findingsIn(draft)).toHaveLength(1);
    expect(findingsIn(draft)[0].evidence[0].detail).toMatch(
      /has lost its Node edge-1-cp-\w+; 2 of 3 members are healthy/,
    );
    expect(stuckIn(draft)).toEqual([[0, "reconcile-now", "retry-control-plane-removal"]]);
  });

  test("where the deletion would lose quorum, the advice warns against it and nothing offers it", () => {
    const draft = build();
    halfRemoveMember(draft, minutes(47));
    breakNode(draft, draft.member(1), hours(1));
    const { advice } = findingsIn(draft).find(({ rule }) => rule === "control-plane-removal-stuck");
    expect(stuckIn(draft)).toEqual([[0, "reconcile-now"]]);
    expect(advice).toMatch(/Do not delete Machine edge-1-cp-\w+ as things stand. Quorum would be lost/);
    expect(advice).not.toContain("delete the Machine");
  });

  test("the same picture is normal for a moment", () => {
    const draft = build();
    halfRemoveMember(draft, minutes(2));
    expect(findingsIn(draft)).toEqual([]);
  });

  test("a member that still has its Node gets only a nudge", () => {
    const draft = build();
    upgradeControlPlane(draft, hours(1));
    expect(stuckIn(draft)).toEqual([[0, "reconcile-now"]]);
  });

  test("the delete-machine annotation, then the fullest failure domain, choose who goes", () => {
    const draft = build();
    upgradeControlPlane(draft, hours(1));
    const domains = ["a", "b"].map((name) => ({ name, controlPlane: true }));
    set(draft.cluster, { "status.failureDomains": draft.either({ a: domains[0], b: domains[1] }, domains) });
    draft.members.forEach(({ machine }, index) => set(machine, { "spec.failureDomain": "abba"[index] }));
    expect(stuckIn(draft)).toEqual([[1, "reconcile-now"]]);
    annotate(draft.member(2).machine, "cluster.x-k8s.io/delete-machine");
    expect(stuckIn(draft)).toEqual([[2, "reconcile-now"]]);
  });

  test("when another member fails preflight, that member is the fault", () => {
    const draft = build();
    upgradeControlPlane(draft, hours(1));
    loseNode(draft, draft.member(1), hours(1));
    expect(stuckIn(draft)).toEqual([]);
  });

  test("a lost Node is no stuck removal unless a rollout or a remediation wants the Machine gone", () => {
    const draft = build();
    loseNode(draft, draft.member(1), hours(1));
    expect(stuckIn(draft)).toEqual([]);
    draft.oldConditions(draft.member(1).machine, ["OwnerRemediated=False/WaitingForRemediation"], { ago: hours(1) });
    expect(stuckIn(draft)).toEqual([[1, "reconcile-now", "retry-control-plane-removal"]]);
  });
});

describe.each(["v1.10", "v1.13"])("kubeadm on %s", (release) => {
  test("a Machine held only by the clean-up hook gets a nudge, and another hook takes the blame", () => {
    const draft = buildCluster({ release });
    holdAtCleanupHook(draft, hours(1));
    expect(findingsIn(draft)).toHaveLength(1);
    expect(stuckIn(draft)).toEqual([[0, "reconcile-now"]]);
    annotate(draft.member().machine, "pre-terminate.delete.hook.machine.cluster.x-k8s.io/backup");
    expect(stuckIn(draft)).toEqual([]);
  });
});

test("without the hook, kubeadm's Machine is offered for deletion only once its etcd member is reported gone", () => {
  const draft = buildCluster({ release: "v1.6" });
  halfRemoveMember(draft, hours(1));
  expect(stuckIn(draft)).toEqual([[0, "reconcile-now"]]);
  const detail = { ago: hours(1), message: "Missing etcd member" };
  draft.oldConditions(draft.member().machine, ["EtcdMemberHealthy=False/EtcdMemberUnhealthy"], detail);
  expect(stuckIn(draft)).toEqual([[0, "reconcile-now", "retry-control-plane-removal"]]);
});

test("the members of a control plane that is being deleted share one finding", () => {
  const draft = buildCluster();
  set(draft.controlPlane, { "metadata.deletionTimestamp": draft.ago(hours(1)) });
  for (const member of draft.members) {
    annotate(member.machine, "pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup");
    holdDeletion(draft, member, "preTerminate", hours(1), "Waiting for pre-terminate hooks to succeed");
  }
  expect(findingsIn(draft)).toMatchObject([{ summary: "The control plane does not release its 3 Machines" }]);
});

test("a held clean-up hook cites the other members that are not healthy", () => {
  const draft = buildCluster();
  holdAtCleanupHook(draft, hours(1));
  failComponent(draft, draft.member(1), "EtcdMemberHealthy", "Etcd member is a learner", 0);
  expect(findingsIn(draft).map(evidenceText)).toEqual([expect.stringContaining("learner")]);
});
