import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { halfRemoveMember } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { displayName, refTo } from "@/lib/kube/identity";
import { hours } from "@/lib/kube/time";
import { diagnose } from "@/lib/testing/diagnose";
import { objections } from "@/lib/testing/plan";
import { nodeNameOf, nodesOf, pod, workloadOf } from "@/lib/testing/workload";
import { planRemedy } from "./plan";

function planWith(draft, remedy, { machine }, workloadReading) {
  const request = { managementCluster: "mgmt", remedy, object: displayName(refTo(machine)) };
  return planRemedy(diagnose(draft), request, { now: NOW, workloadReading }).plan;
}

test.each(["skip-drain", "replace-machine"])("%s lists the Pods that would die, those with a loss first", (remedy) => {
  const draft = buildCluster();
  blockDrain(draft, draft.worker(), hours(1));
  const node = nodeNameOf(draft.worker());
  const pods = [
    pod("web-1", node),
    pod("web-2", "elsewhere"),
    pod("job-1", node, { "status.phase": "Succeeded" }),
    pod("shell-1", node, { "metadata.ownerReferences": undefined }),
    pod("db-0", node, { "spec.volumes": [{ emptyDir: {} }, { persistentVolumeClaim: { claimName: "data" } }] }),
  ];
  const volumes = [{ spec: { local: { path: "/mnt" }, claimRef: { namespace: "shop", name: "data" } } }];
  const plan = planWith(draft, remedy, draft.worker(), { workload: workloadOf(draft, { pods, volumes }) });
  expect(plan.podsAtStake.evidence).toEqual([
    { object: "Pod/shop/shell-1", detail: "No controller will make it again" },
    { object: "Pod/shop/db-0", detail: "Loses local data: emptyDir and the local volume of data" },
    { object: "Pod/shop/web-1", detail: "Its ReplicaSet will make another" },
  ]);
  expect(plan.warnings[0]).toContain("shop/shell-1 and shop/db-0");
  expect(planWith(draft, remedy, draft.worker(), { problem: "no" }).podsAtStake).toMatchObject({ notChecked: "no" });
  expect(planWith(draft, remedy, draft.worker()).podsAtStake).toBeUndefined();
});

test("retry-control-plane-removal is refused if the Node is there after all, or another member is not well", () => {
  const draft = buildCluster({ controlPlane: "CK8s" });
  halfRemoveMember(draft, hours(1));
  const retryWith = (reading) => planWith(draft, "retry-control-plane-removal", draft.member(), reading);
  const objectionsWith = (lists) => objections(retryWith({ workload: workloadOf(draft, lists) }));
  const [own, other, ...rest] = nodesOf(draft);
  const nodes = [other, ...rest];

  expect(objectionsWith({ nodes })).toEqual([]);
  const renamed = set(structuredClone(own), { "metadata.name": "renamed" });
  const down = pod("etcd-x", other.metadata.name, {
    metadata: { namespace: "kube-system", name: "etcd-x", annotations: { "kubernetes.io/config.mirror": "" } },
    status: { phase: "Pending" },
  });
  for (const lists of [
    { nodes: [own, ...nodes] },
    { nodes: [renamed, ...nodes] },
    { nodes: rest },
    { nodes, pods: [down] },
  ])
    expect(objectionsWith(lists)).toEqual(["seen-in-workload"]);

  expect(retryWith({ problem: "no" })).toMatchObject({
    allowed: true,
    guards: expect.arrayContaining([expect.objectContaining({ id: "seen-in-workload", unchecked: true })]),
    acknowledgements: [{ id: "member-gone" }, { id: "node-gone" }],
  });
});

test("a confirmation is void if by then something would be lost, or that cannot be seen", () => {
  const draft = buildCluster();
  const request = {
    managementCluster: "mgmt",
    remedy: "replace-machine",
    object: displayName(refTo(draft.worker().machine)),
  };
  const planned = (workloadReading) => planRemedy(diagnose(draft), request, { now: NOW, workloadReading });
  const withPods = (...pods) => planned({ workload: workloadOf(draft, { pods }) });
  const node = nodeNameOf(draft.worker());
  const { effect } = withPods();
  expect(withPods(pod("web-1", node)).effect).toBe(effect);
  expect(withPods(pod("shell-1", node, { "metadata.ownerReferences": undefined })).effect).not.toBe(effect);
  for (const unseen of [planned({ problem: "no" }), planned({ workload: workloadOf(draft, { nodes: [] }) })])
    expect([unseen.effect === effect, unseen.plan.warnings]).toEqual([
      false,
      ["Refloat could not see which Pods would die."],
    ]);
});
