// Which evictions a budget refuses is tested against a real API server, in e2e/workloads.test.ts.
import { describe, expect, test } from "vitest";
import { CacheReader } from "@/lib/capi/cache/cache-reader";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, set } from "@/lib/demo/draft";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, timestamp } from "@/lib/kube/time";
import { cacheOf, objectsOf } from "@/lib/testing/diagnose";
import { budget, inspectionOf, node, nodeNameOf, nodesOf, pod, workloadOf } from "@/lib/testing/workload";
import { inspectWorkload } from "@/lib/workloads/inspection";
import { readDeprecatedApis } from "@/lib/workloads/workload";
import { workloadChecks } from "./workload";

const checksOf = (draft, lists, more = {}, to = "v1.34.0") =>
  workloadChecks(inspectionOf(draft, { ...workloadOf(draft, lists), ...more }), to);

/** The drain check of a cluster whose one Pod has a budget that allows nothing. */
function drainsOf(draft, changes = {}, lists = {}) {
  const pods = [pod("db-0", nodeNameOf(draft.worker()), changes)];
  return checksOf(draft, { pods, budgets: [budget("db")], ...lists }).drains;
}

const resultsOf = (obstacles) => obstacles.map(({ result }) => result);
const labelled = (value) => ({ "metadata.labels": { app: "db", "cluster.x-k8s.io/drain": value } });
const ownedBy = (kind) => ({ "metadata.ownerReferences": [{ kind, name: "db", controller: true }] });

function withRules(rules) {
  const draft = buildCluster();
  for (const [name, spec] of Object.entries(rules)) draft.add("MachineDrainRule", name, { age: 0 }, { spec });
  return draft;
}

describe.each(RELEASES)("on %s", (release) => {
  test("names a Pod that would block a drain, with its Node and the reason", () => {
    const draft = buildCluster({ release });
    expect(drainsOf(draft)).toMatchObject([
      {
        result: "failed",
        detail: `Pod shop/db-0 on ${nodeNameOf(draft.worker())} would block a drain: the budget shop/db can never allow a disruption: it needs 1 of 1 Pod ready`,
      },
    ]);
  });

  test("a drain's timeout makes that a warning, and an annotation that skips the drain ends it", () => {
    const draft = buildCluster({ release });
    const { machine } = draft.worker();
    set(machine, draft.either({ "spec.nodeDrainTimeout": "10m0s" }, { "spec.deletion.nodeDrainTimeoutSeconds": 600 }));
    expect(drainsOf(draft)).toMatchObject([
      { result: "warning", detail: expect.stringContaining("timeout of 10 min") },
    ]);
    annotate(machine, "machine.cluster.x-k8s.io/exclude-node-draining");
    expect(drainsOf(draft)).toEqual([]);
  });

  test("the label that skips a Pod counts from the release that reads it", () => {
    expect(resultsOf(drainsOf(buildCluster({ release }), labelled("Skip")))).toEqual(
      release === "v1.6" ? ["failed"] : [],
    );
  });
});

test("a static Pod and a DaemonSet's are no alarm, but an orphan is", () => {
  const draft = buildCluster();
  expect(drainsOf(draft, { "metadata.annotations": { "kubernetes.io/config.mirror": "" } })).toEqual([]);
  const daemonSets = [{ metadata: { namespace: "shop", name: "db" } }];
  expect(drainsOf(draft, ownedBy("DaemonSet"), { daemonSets })).toEqual([]);
  expect(resultsOf(drainsOf(draft, ownedBy("DaemonSet")))).toEqual(["failed"]);
});

test("a Pod that Cluster API waits for blocks if it never completes, or stays once it has", () => {
  const resultsWith = (changes) => resultsOf(drainsOf(buildCluster(), { ...labelled("wait-completed"), ...changes }));
  expect(resultsWith({})).toEqual(["failed"]);
  expect(resultsWith({ "spec.restartPolicy": "Never" })).toEqual(["warning"]);
  expect(resultsWith({ "spec.restartPolicy": "Never", "status.phase": "Succeeded" })).toEqual(["failed"]);
});

test("the first MachineDrainRule that takes both the Machine and the Pod decides", () => {
  const namespaces = [{ metadata: { name: "shop", labels: { tier: "data" } } }];
  const rule = (behavior, more) => ({ drain: { behavior }, ...more });
  const selector = (labels) => ({ matchLabels: labels });
  const resultsWith = (rules) => resultsOf(drainsOf(withRules(rules), {}, { namespaces }));

  expect(resultsWith({ a: rule("Skip", { pods: [{ namespaceSelector: selector({ tier: "data" }) }] }) })).toEqual([]);
  expect(resultsWith({ b: rule("Skip"), a: rule("Drain", { pods: [{ selector: selector({ app: "db" }) }] }) })).toEqual(
    ["failed"],
  );
  for (const elsewhere of [
    { pods: [{ selector: selector({ app: "db" }), namespaceSelector: selector({ tier: "web" }) }] },
    { machines: [{ clusterSelector: selector({ env: "other" }) }] },
    { machines: [{ selector: { matchExpressions: [{ key: "gpu", operator: "Exists" }] } }] },
  ])
    expect(resultsWith({ a: rule("Skip", elsewhere) })).toEqual(["failed"]);
  expect(drainsOf(withRules({ jobs: rule("WaitCompleted") }))[0].detail).toContain("because of MachineDrainRule jobs");
});

test("a Pod that is stuck while it ends blocks, unless its Node is unreachable", () => {
  const draft = buildCluster();
  const deleted = (ago) => ({
    "metadata.deletionTimestamp": timestamp(NOW - ago),
    "metadata.finalizers": ["a.test/flush"],
  });
  expect(drainsOf(draft, deleted(0))).toEqual([]);
  expect(drainsOf(draft, deleted(hours(1)))[0].detail).toContain("the finalizer a.test/flush holds it");
  const nodes = nodesOf(draft).map((it) => set(it, { "status.conditions": [{ type: "Ready", status: "Unknown" }] }));
  expect(drainsOf(draft, deleted(hours(1)), { nodes })).toEqual([]);
});

test("a Node that no Machine has is not drained", () => {
  const draft = buildCluster();
  expect(drainsOf(draft, { "spec.nodeName": "stray" }, { nodes: [...nodesOf(draft), node("stray")] })).toEqual([]);
});

test("a cluster that has none of the Machines' Nodes is another one, and is not checked", () => {
  expect(checksOf(buildCluster(), { nodes: [node("stray")] })).toMatchObject({ workload: [{ result: "not-checked" }] });
});

test("drains are not checked while the MachineDrainRules cannot be read", () => {
  const draft = buildCluster();
  const cache = cacheOf("mgmt", objectsOf(draft));
  const kinds = cache.syncStatus.kinds.map((it) => (it.kind === "MachineDrainRule" ? { ...it, state: "failed" } : it));
  cache.setSyncStatus({ ...cache.syncStatus, kinds });
  const cluster = readCluster(new CacheReader(cache), draft.placement.namespace, draft.name);
  expect(workloadChecks(inspectWorkload(cluster, { workload: workloadOf(draft) }, NOW), "v1.34.0")).toMatchObject({
    drains: [{ result: "not-checked", detail: expect.stringContaining("machinedrainrules") }],
    nodes: [],
  });
});

test.each([
  [1, []],
  [2, ["warning"]],
  [4, ["failed"]],
])("with %i of 4 workers cordoned, the check of Nodes gives %j", (cordoned, results) => {
  const draft = buildCluster({ workers: 4 });
  const nodes = nodesOf(draft);
  for (const node of nodes.slice(-cordoned)) set(node, { "spec.unschedulable": true });
  expect(resultsOf(checksOf(draft, { nodes }).nodes)).toEqual(results);
});

test("warns of the APIs in use that the target version removes", () => {
  const series = (group, release, resource) =>
    `apiserver_requested_deprecated_apis{group="${group}",removed_release="${release}",resource="${resource}",subresource="",version="v1beta1"} 1`;
  const metrics = [
    series("a.k8s.io", "1.34", "gadgets"),
    series("b.k8s.io", "1.35", "widgets"),
    series("", "", "endpoints"),
  ];
  const deprecatedApis = readDeprecatedApis(metrics.join("\n"));
  expect(checksOf(buildCluster(), {}, { deprecatedApis })["removed-apis"]).toMatchObject([
    { result: "warning", detail: expect.stringMatching(/^v1.34 removes gadgets.a.k8s.io\/v1beta1, which/) },
  ]);
  expect(checksOf(buildCluster(), {}, { deprecatedApis }, "v1.33.9")["removed-apis"]).toEqual([]);
  expect(resultsOf(checksOf(buildCluster(), {}, { unread: { metrics: "no" } })["removed-apis"])).toEqual([
    "not-checked",
  ]);
});
