import { expect, test } from "vitest";
import { clustersResult } from "@/lib/api/clusters";
import { finding } from "@/lib/api/findings";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { demoFleet } from "@/lib/demo/fleet";
import { halfRemoveMember } from "@/lib/demo/incidents/control-plane";
import { hours } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnosisOf, trimAll } from "@/lib/testing/diagnose";
import { clusterView, objectView } from "@/server/features/clusters/cluster";
import { clustersView } from "@/server/features/clusters/list";
import { searchView } from "./search";

const demo = diagnosisOf(demoFleet(NOW).map(({ name, objects }) => cacheOf(name, trimAll(objects))));
const namesOf = (query) => clustersView(demo.clusters(), query).clusters.map(({ name }) => name);

test("the lists match their public schemas", () => {
  expect(finding.array().parse(demo.findings())).toEqual(demo.findings());
  expect(clustersResult.parse({ ...clustersView(demo.clusters(), {}), unread: [] }).total).toBe(demo.clusters().length);
});

test("clusters are searched by every word, filtered and sorted", () => {
  expect(namesOf({ search: "CANONICAL platform", sort: "name", order: "desc" })).toEqual(["core-2", "core-1"]);
  expect(namesOf({ state: "paused", namespace: "research" })).toEqual(["yarrow"]);
  expect(clustersView(demo.clusters(), { limit: 1 }).clusters).toMatchObject([
    { state: "stuck", severity: "critical" },
  ]);
});

test("cursors walk a list once, and a foreign one is refused", () => {
  const walked = [];
  for (let cursor, first = true; first || cursor; first = false) {
    const result = clustersView(demo.clusters(), { limit: 7, cursor });
    walked.push(...result.clusters.map(({ name }) => name));
    cursor = result.nextCursor;
  }
  expect(walked).toEqual(namesOf({}));
  expect(() => namesOf({ cursor: "-1" })).toThrow(/^cursor:/);
});

test("the tree marks the blamed Machine and groups the quiet ones", () => {
  const draft = buildCluster({ controlPlane: "CK8s", release: "v1.10" });
  halfRemoveMember(draft, hours(1));
  const { tree } = clusterView(
    diagnose(draft),
    {
      managementCluster: "mgmt",
      namespace: "retail",
      name: "edge-1",
    },
    new Map(),
  );
  const controlPlane = tree.children.find(({ kind }) => kind === "CK8sControlPlane");
  expect(controlPlane).toMatchObject({
    state: "2 of 3",
    children: [
      { kind: "Machine", tone: "critical", state: "No Node" },
      { type: "group", name: "2 Machines", tone: "fine" },
    ],
  });
});

test("an object's YAML is the trimmed one", () => {
  const key = "bootstrap.cluster.x-k8s.io/KubeadmConfigTemplate/retail/edge-1-workers";
  const { yaml } = objectView(diagnose(buildCluster()).reader("mgmt"), key);
  expect(yaml).toContain("kind: KubeadmConfigTemplate");
  expect(yaml).not.toContain("/etc/motd");
});

test("a search puts the cluster of that name first, and means it only if it is the one", () => {
  const clusters = ["edge-10", "edge-11", "edge-1"].map((name) => ({ managementCluster: "lab", namespace: "a", name }));
  expect(searchView(clusters, [], "Edge-1")).toMatchObject({
    clusters: [{ name: "edge-1" }, { name: "edge-10" }, { name: "edge-11" }],
    meant: { name: "edge-1" },
  });
  const search = (text) => searchView(demo.clusters(), demo.findings(), text);
  expect(search("edge-7")).toMatchObject({ clusterCount: 2, meant: undefined });
  expect(search("us-east/logistics/edge-7").meant).toMatchObject({ managementCluster: "us-east" });
  expect(search("edger").findings).toEqual([]);
  expect(search("quota cores")).toMatchObject({ clusters: [], findings: [{ severity: "warning" }] });
});
