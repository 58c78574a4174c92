import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { buildProvider } from "@/lib/demo/provider";
import { hours } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnosisOf, trimAll } from "@/lib/testing/diagnose";
import { clusterView } from "./cluster";

function workerRowsOf(draft) {
  const diagnosis = diagnose(draft);
  const view = clusterView(diagnosis, diagnosis.clusters()[0], new Map());
  const deployment = view.tree.children.find(({ kind }) => kind === "MachineDeployment");
  return { view, rows: deployment.children[0].children };
}

test("a Cluster that is not in the dump is not shown as fine", () => {
  const diagnosis = diagnosisOf([cacheOf("mgmt", trimAll([buildCluster().worker().machine]))]);
  expect(clusterView(diagnosis, diagnosis.clusters()[0], new Map())).toMatchObject({
    isPartial: true,
    tree: { type: "absent", tone: "unknown", state: "Not in the dump", children: [{ kind: "Machine" }] },
  });
});

test("no object of an unknown cluster is shown as fine, even if it can be read", () => {
  const provider = buildProvider("infrastructure-openstack");
  provider.scaleToZero();
  const diagnosis = diagnose(buildCluster(), provider);
  const { summary, tree } = clusterView(diagnosis, diagnosis.clusters()[0], new Map());
  const looksOf = ({ tone, state, children }) => [`${tone} ${state.split(":")[0]}`, ...children.flatMap(looksOf)];
  expect([summary.state, ...new Set(looksOf(tree))]).toEqual(["unknown", "unknown Last seen"]);
});

test("a cluster of 300 Machines lists them all", () => {
  const { rows } = workerRowsOf(buildCluster({ workers: 297 }));
  expect(rows).toMatchObject([{ type: "group", name: "297 Machines" }]);
  expect(rows[0].children).toHaveLength(297);
});

test("a larger one lists failing Machines first, and counts those that it leaves out", () => {
  const draft = buildCluster({ workers: 400 });
  const workers = draft.workers.toSorted((a, b) => a.machine.metadata.name.localeCompare(b.machine.metadata.name));
  for (const worker of workers.slice(0, 200)) blockDrain(draft, worker, hours(2));
  breakNode(draft, workers.at(-1), hours(2));
  const { view, rows } = workerRowsOf(draft);
  expect(rows).toHaveLength(152);
  expect(rows[0].name).toBe(workers.at(-1).machine.metadata.name);
  expect(rows.slice(-2)).toMatchObject([
    { type: "more", name: "51 more Machines", state: "Deleting" },
    { type: "group", name: "199 Machines" },
  ]);
  expect(rows.at(-1).children.at(-1)).toMatchObject({ type: "more", name: "49 more Machines", tone: "fine" });
  expect(view.findings.find(({ rule }) => rule === "drain-blocked").remedies).toHaveLength(100);
});
