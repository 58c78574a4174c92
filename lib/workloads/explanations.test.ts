import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { blockDrain, holdDeletion } from "@/lib/demo/incidents/deletion";
import { hours } from "@/lib/kube/time";
import { findingsIn } from "@/lib/testing/diagnose";
import { budget, inspectionOf, node, nodeNameOf, nodesOf, pod, workloadOf } from "@/lib/testing/workload";
import { evidenceFor } from "./inspection";

function explain(draft, rule, lists) {
  const finding = findingsIn(draft).find((it) => it.rule === rule);
  const { evidence } = evidenceFor(finding, inspectionOf(draft, workloadOf(draft, lists)));
  return evidence.map(({ object, detail }) => `${object}: ${detail}`);
}

const CRASHING = {
  "status.conditions": [{ type: "Ready", status: "False" }],
  "status.containerStatuses": [
    {
      name: "main",
      restartCount: 7,
      state: { waiting: { reason: "CrashLoopBackOff" } },
      lastState: { terminated: { exitCode: 137, reason: "OOMKilled", message: "password=hunter2" } },
    },
  ],
};
const CRASH = "container main is waiting (CrashLoopBackOff), last exit 137 (OOMKilled), restarts: 7";

test("drain-blocked gets the budget, why its Pods are not ready, and the Nodes that will block next", () => {
  const draft = buildCluster({ workers: 3 });
  blockDrain(draft, draft.worker(), hours(1));
  const [first, second, third] = draft.workers.map(nodeNameOf);
  const pods = [
    pod("db-0", first),
    pod("db-1", third, { ...CRASHING, "status.phase": "Pending" }),
    pod("db-2", second),
  ];
  const budgets = [budget("db", { status: { expectedPods: 3, desiredHealthy: 2, currentHealthy: 2 } })];
  expect(explain(draft, "drain-blocked", { pods, budgets })).toEqual([
    "Pod/shop/db-0: It holds up the drain: the budget shop/db allows no disruption: it needs 2 of 3 Pods ready, and has 2",
    `Pod/shop/db-1: The budget counts it, and it is not ready: ${CRASH}`,
    `Node//${second}: Its drain would block too, on shop/db-2`,
  ]);
});

test("node-not-joined says whether the Node is there, and with which providerID", () => {
  const draft = buildCluster();
  const { machine } = draft.worker();
  const { name } = machine.metadata;
  set(machine, { "status.nodeRef": undefined });
  const explainWith = (...more) => explain(draft, "node-not-joined", { nodes: [...nodesOf(draft), ...more] });
  const taints = [{ key: "node.cloudprovider.kubernetes.io/uninitialized" }];
  expect(explainWith(node(`${name}.internal`, { "spec.taints": taints }))).toEqual([
    `Node//${name}.internal: It has joined, and has no providerID. No cloud controller manager has initialized it`,
  ]);
  const byAddress = node("ip-10", { "status.addresses": machine.status.addresses, "spec.providerID": "other://1" });
  expect(explainWith(byAddress)[0]).toContain(`providerID other://1, where the Machine has ${machine.spec.providerID}`);
  expect(explainWith()[0]).toContain("its kubelet has not registered");
  expect(explainWith(node("stray"))[0]).toContain("These Nodes belong to no Machine: stray");
});

test("volume-detach-blocked gets the attachment and its error", () => {
  const draft = buildCluster();
  holdDeletion(draft, draft.worker(), "volumes", hours(1));
  const attachment = (name, nodeName) => ({
    metadata: { name, deletionTimestamp: draft.ago(hours(1)) },
    spec: { nodeName, attacher: "csi.test", source: { persistentVolumeName: "pv-1" } },
    status: { detachError: { message: "volume is busy" } },
  });
  const own = nodeNameOf(draft.worker());
  expect(
    explain(draft, "volume-detach-blocked", { attachments: [attachment("a", own), attachment("b", "other")] }),
  ).toEqual([
    `VolumeAttachment//a: pv-1 is attached to ${own}, and csi.test has been asked to detach it: volume is busy`,
  ]);
});

test("control-plane-unhealthy gets the static Pod's state and last exit, and a Pod that is missing", () => {
  const draft = buildCluster();
  const name = nodeNameOf(draft.member());
  draft.newConditions(draft.member().machine, ["APIServerPodHealthy=False/Failed"], { ago: hours(1) });
  const staticPod = (component, changes) =>
    pod(`${component}-${name}`, name, { "metadata.namespace": "kube-system", ...changes });
  const pods = [staticPod("kube-apiserver", CRASHING), staticPod("etcd"), staticPod("kube-controller-manager")];
  expect(explain(draft, "control-plane-unhealthy", { pods })).toEqual([
    `Pod/kube-system/kube-apiserver-${name}: It is not ready: ${CRASH}`,
    `Pod/kube-system/kube-scheduler-${name}: It does not exist`,
  ]);
});

test("neither a Pod's environment nor its last words enter", () => {
  expect(JSON.stringify(workloadOf(buildCluster(), { pods: [pod("db-0", "a", CRASHING)] }))).not.toContain("hunter2");
});
