import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { objectSearchResult } from "@/lib/api/clusters";
import { DEMO_DISPLAY } from "@/lib/demo/settings";
import { FleetReader } from "@/server/api/fleet-reader";
import { Scope } from "@/server/auth/scope/scope";
import { Fleet } from "@/server/fleet/fleet";
import { createDemoSources } from "@/server/sources/demo-source";

const fleet = new Fleet(createDemoSources(), {}, DEMO_DISPLAY);
const whole = new FleetReader(fleet);
const tenant = new FleetReader(
  fleet,
  new Scope([{ role: "viewer", managementClusters: ["*"], namespaces: ["games"] }]),
);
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
  const search = (text, reader = whole) => objectSearchResult.parse(reader.get("objectMatches", { text })).objects;

  test("finds every Machine by its name, Node, address and provider ID", () => {
    let searched = 0;
    for (const id of fleet.diagnosis.clusters()) {
      for (const { name, node, addresses, providerId } of whole.get("machines", id).rows) {
        const object = `Machine/${id.namespace}/${name}`;
        for (const text of new Set([name, node, ...addresses, providerId?.toUpperCase()].filter(Boolean))) {
          expect(search(text)[0], text).toMatchObject({ object, exact: true, cluster: `${id.namespace}/${id.name}` });
          searched++;
        }
      }
    }
    expect(searched).toBeGreaterThan(800);
  });

  test("finds part of a provider ID, and narrows by kind and namespace", () => {
    const [{ name, providerId }] = whole.get("machines", CORE).rows;
    expect(search(providerId.slice(-12))).toMatchObject([{ field: "providerID", value: providerId, exact: false }]);
    for (const text of [`OpenStackServer/platform/${name}`, `eu-west openstackserver ${name}`])
      expect(search(text).map(({ object }) => object)).toEqual([`OpenStackServer/platform/${name}`]);
  });

  test("finds what no cluster's page lists", () => {
    const [secret] = search("secret core-1-cloud-config");
    expect([secret.object, secret.cluster]).toEqual(["Secret/platform/core-1-cloud-config", undefined]);
  });

  test("is bounded, and what is out of scope neither shows nor crowds out a tenant's own", () => {
    expect(whole.get("objectMatches", { text: "workers" })).toMatchObject({ objects: { length: 8 }, hasMore: true });
    expect(search("workers", tenant).map(({ object }) => object.split("/")[1])).toEqual(Array(8).fill("games"));
    const [{ addresses }] = whole.get("machines", CORE).rows;
    for (const text of [addresses[0], "core-1", "controller-manager"])
      expect(tenant.get("objectMatches", { text })).toEqual({ objects: [], hasMore: false });
    for (const text of ["", " ", "/", "o"]) expect(search(text)).toEqual([]);
  });
});
