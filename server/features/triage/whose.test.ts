import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { DEMO_DISPLAY } from "@/lib/demo/settings";
import { hours } from "@/lib/kube/time";
import { diagnose } from "@/lib/testing/diagnose";
import { FleetReader } from "@/server/api/fleet-reader";
import { Scope } from "@/server/auth/scope/scope";
import { Fleet } from "@/server/fleet/fleet";
import { createDemoSources } from "@/server/sources/demo-source";
import { searchObjects } from "./search-objects";
import { triageView } from "./triage";

const fleet = new Fleet(createDemoSources(), {}, DEMO_DISPLAY);
const whole = new FleetReader(fleet);
const scopeOf = (namespace) => new Scope([{ role: "viewer", managementClusters: ["*"], namespaces: [namespace] }]);
const tenant = new FleetReader(fleet, scopeOf("games"));
beforeAll(() => {
  fleet.start();
  return fleet.whenReady();
});
afterAll(() => fleet.stop());

const CORE = { managementCluster: "eu-west", namespace: "platform", name: "core-1" };

describe("labelSelector", () => {
  test("narrows each list", () => {
    const names = (rows) => rows.map(({ name, cluster, namespace }) => name ?? cluster ?? namespace).sort();
    const dev = { labelSelector: "env=dev,team notin (research)" };
    expect(names(whole.get("clusters", dev).clusters)).toEqual(["birch", "larch", "sparrow"]);
    expect(names(whole.get("namespaces", dev).rows)).toEqual(["sandbox"]);
    expect(names(whole.get("rollouts", { labelSelector: "team=payments" }).rollouts)).toEqual(["cedar"]);
    expect(whole.get("moves", { labelSelector: "team=logistics" }).total).toBe(1);
    expect(whole.get("moves", dev).total).toBe(0);
  });

  test("selects a finding by any cluster that it holds up, and one without clusters as unlabelled", () => {
    const rules = (labelSelector) => whole.get("findings", { labelSelector }).findings.map(({ rule }) => rule);
    expect(rules("team=games")).toContain("webhook-down");
    expect(rules("team=billing")).toEqual(["drain-blocked"]);
    expect(rules("!team").length + rules("team").length).toBe(rules("").length);
  });

  test("tells a tenant nothing of the labels outside their scope", () => {
    expect(tenant.get("findings", { labelSelector: "team!=games" }).findings).toEqual([]);
    expect(tenant.get("labelValues", {})).toEqual([
      { key: "team", values: ["games"] },
      { key: "env", values: ["prod"] },
    ]);
  });
});

describe("Triage", () => {
  const triage = (filter = {}) => whole.get("triage", { limit: 100, ...filter });

  test("has one row for alike findings", () => {
    const groups = triage().findings.flatMap(({ group }) => group ?? []);
    expect(groups).toMatchObject([{ size: 5, clusterCount: 5 }]);
    expect(groups[0].offers.map(({ remedy }) => remedy)).toEqual(Array(5).fill("skip-drain"));
  });

  test("names a group's clusters as people count", () => {
    const drafts = ["edge-10", "edge-9", "edge-2", "edge-11"].map((name) => buildCluster({ name }));
    for (const draft of drafts) blockDrain(draft, draft.worker(), hours(1));
    const [{ group }] = triageView(diagnose(...drafts), new Map(), 10).findings;
    expect(group.members.map(({ cluster }) => cluster)).toEqual(["edge-2", "edge-9", "edge-10", "edge-11"]);
  });

  test("gives the state of each cluster that the headline counts", () => {
    const { statesHeldUp, clustersHeldUp } = triage();
    expect(Object.values(statesHeldUp).reduce((a, b) => a + b)).toBe(clustersHeldUp);
  });

  test("a filter narrows the rows and their groups, and leaves the headline's counts alone", () => {
    const { findingCount, clustersHeldUp, states, rollingOut } = triage();
    const narrowed = triage({ labelSelector: "env=staging", rule: "drain-blocked" });
    expect(narrowed).toMatchObject({ findingCount, clustersHeldUp, states, rollingOut, matching: { findings: 2 } });
    expect(narrowed.findings).toMatchObject([
      { group: { members: [{ cluster: "runners-1" }, { cluster: "runners-2" }] } },
    ]);
  });
});

test("a cluster has its endpoint, links and Machines, within the scope", () => {
  expect(whole.get("cluster", CORE)).toMatchObject({
    endpoint: expect.stringMatching(/:6443$/),
    links: [{ name: "Grafana" }, { url: "https://argocd.example.com/applications/platform-core-1" }],
  });
  const { rows } = whole.get("machines", CORE);
  expect(rows.map(({ role }) => role).join()).toMatch(/^(control-plane,)+(worker,?){6}$/);
  expect(rows.at(-1)).toMatchObject({ version: "v1.32.5", node: rows.at(-1).name, state: "Ready" });
  expect(tenant.get("machines", CORE)).toBeNull();
});

describe("search", () => {
  const answer = (text, namespace = "*") =>
    searchObjects(
      fleet.sources.map(({ name }) => fleet.diagnosis.reader(name)),
      text,
      scopeOf(namespace),
    );
  const search = async (text, namespace) => (await answer(text, namespace)).objects;
  const namesFound = async (text, namespace) => (await search(text, namespace)).map(({ object }) => object);

  test("finds every Machine by its name, Node, address and provider ID", async () => {
    let searched = 0;
    for (const id of fleet.diagnosis.clusters()) {
      for (const { name, node, addresses, providerId } of whole.get("machines", id).rows) {
        const object = `Machine/${id.namespace}/${name}`;
        for (const text of new Set([name, node, ...addresses, providerId?.toUpperCase()].filter(Boolean))) {
          const [first] = await search(text);
          expect(first, text).toMatchObject({ object, exact: true, cluster: `${id.namespace}/${id.name}` });
          searched++;
        }
      }
    }
    expect(searched).toBeGreaterThan(800);
  });

  test("finds part of a provider ID, and narrows by kind and namespace", async () => {
    const [{ name, providerId }] = whole.get("machines", CORE).rows;
    expect(await search(providerId.slice(-12))).toMatchObject([
      { field: "providerID", value: providerId, exact: false },
    ]);
    for (const text of [`OpenStackServer/platform/${name}`, `eu-west openstackserver ${name}`])
      expect(await namesFound(text)).toEqual([`OpenStackServer/platform/${name}`]);
  });

  test.each([
    "machine.cluster.x-k8s.io/NAME",
    "machines/NAME",
    'machines.cluster.x-k8s.io "NAME"',
    '"NAME"',
    "“NAME”",
    "'NAME',",
    "Machine NAME:",
    "Machine: NAME",
    'Machine="platform/NAME"',
  ])("finds a name that is pasted as %s", async (form) => {
    const [{ name }] = whole.get("machines", CORE).rows;
    expect((await search(form.replace("NAME", name)))[0]).toMatchObject({
      object: `Machine/platform/${name}`,
      exact: true,
    });
  });

  test("puts a MachineDeployment before the templates that share its name", async () => {
    const kinds = (await namesFound("platform/core-1-workers")).map((name) => name.split("/")[0]);
    expect(kinds[0]).toBe("MachineDeployment");
    expect(kinds.some((kind) => kind.endsWith("Template"))).toBe(true);
  });

  test("finds what no cluster's page lists", async () => {
    const [secret] = await search("secret core-1-cloud-config");
    expect([secret.object, secret.cluster]).toEqual(["Secret/platform/core-1-cloud-config", undefined]);
  });

  test("is bounded, and what is out of scope neither shows nor crowds out a tenant's own", async () => {
    expect(await answer("workers")).toMatchObject({ objects: { length: 8 }, hasMore: true });
    expect((await namesFound("workers", "games")).map((name) => name.split("/")[1])).toEqual(Array(8).fill("games"));
    const [{ addresses }] = whole.get("machines", CORE).rows;
    for (const text of [addresses[0], "core-1", "controller-manager"])
      expect(await answer(text, "games")).toEqual({ objects: [], hasMore: false });
    for (const text of ["", " ", "/", "o"]) expect(await search(text)).toEqual([]);
  });
});
