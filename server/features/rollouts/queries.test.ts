import { expect, onTestFinished, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set, type Drafts } from "@/lib/demo/draft";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { buildProvider } from "@/lib/demo/provider";
import { minutes } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { addTopology } from "@/lib/testing/upgrades";
import { FleetReader } from "@/server/api/fleet-reader";
import { askInProcess } from "@/server/api/perform";
import { QUERY_OPERATIONS } from "@/server/api/query-routes";
import { Scope } from "@/server/auth/scope/scope";
import { WITHHELD } from "@/server/auth/scope/scope-filter";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";

async function fleetOf(...drafts: Drafts[]): Promise<Fleet> {
  const source = new MemorySource({ name: "mgmt", mode: "demo", objects: objectsOf(...drafts) });
  const fleet = new Fleet([source], {}, { labels: [], links: [], endOfSupport: { "v1.33": "2099-01-01" } });
  onTestFinished(() => fleet.stop());
  fleet.start();
  await fleet.whenReady();
  return fleet;
}

const tenant = (fleet: Fleet) =>
  new FleetReader(fleet, new Scope([{ role: "viewer", managementClusters: ["*"], namespaces: ["retail"] }]));

test("a tenant gets their own clusters, and no sentence about what lies outside their namespace", async () => {
  const [own, other] = ["retail", "secret-team"].map((namespace) => buildCluster({ namespace, now: Date.now() }));
  for (const draft of [own, other]) upgradeWorkers(draft, minutes(1));
  addTopology(own);
  set(own.cluster, { "spec.topology.classRef": { namespace: "secret-team", name: "secret-class" } });
  const provider = buildProvider("infrastructure-openstack", { now: Date.now() });
  provider.scaleToZero(minutes(1));
  const fleet = await fleetOf(own, other, provider);

  const answersOf = (reader: FleetReader) =>
    [reader.get("upgradeReadiness", { to: "1.34.3" }), reader.get("upgrades", {}), reader.get("versions", {})] as const;
  expect(JSON.stringify(answersOf(new FleetReader(fleet)))).toMatch(/secret-class.*infrastructure-openstack/);
  const [readiness, upgrades, versions] = answersOf(tenant(fleet));
  expect(JSON.stringify([readiness, upgrades])).not.toMatch(/secret-|infrastructure-openstack/);
  expect(readiness).toMatchObject({ to: "v1.34.3", total: 1, verdicts: { blocked: 1 } });
  expect(readiness.clusters[0].checks).toContainEqual({ id: "class", result: "failed", detail: WITHHELD });
  expect(upgrades.total).toBe(1);
  expect(versions.versions).toEqual([
    { version: "v1.33", clusters: 1, support: "supported", endOfSupport: "2099-01-01", source: "config" },
  ]);
  const wave = tenant(fleet).get("rolloutsPage", { to: "v1.35.0", open: "mgmt/retail/edge-1" });
  expect(wave).toMatchObject({ total: 1, others: { total: 1 } });
  expect(JSON.stringify(wave)).not.toMatch(/secret-|infrastructure-openstack/);
  expect(tenant(fleet).get("progressOfAll", {}).clusters).toMatchObject([{ cluster: "retail/edge-1" }]);
  expect(tenant(fleet).get("progress", { cluster: "secret-team/edge-1" })).toBeNull();
});

test("a management cluster that cannot be read may have the cluster that was asked for", async () => {
  const fleet = await fleetOf(buildCluster());
  const reader = new FleetReader(fleet);
  expect(reader.get("upgradeReadiness", { to: "v1.34" }).unread).toEqual([]);
  const [cache] = fleet.caches;
  cache.setSyncStatus({
    ...cache.syncStatus,
    state: "lost",
    problem: { cause: "unreachable", message: "refused", since: 1 },
  });
  expect(reader.get("upgradeReadiness", { to: "v1.34" }).unread).toMatchObject([{ managementCluster: "mgmt" }]);
  expect(reader.get("progress", { cluster: "retail/new" })).toMatchObject({ state: "unknown" });
});

test("a wave that has not begun takes its version from the whole fleet, and clusters at rest fold away", async () => {
  const done = Array.from({ length: 14 }, (_, index) =>
    buildCluster({ name: `done-${index}`, version: "v1.34.3", now: Date.now() }),
  );
  const reader = new FleetReader(await fleetOf(...done, buildCluster({ namespace: "later", now: Date.now() })));
  expect(reader.get("wave", { namespace: "later" })).toMatchObject({ to: "v1.34.3", total: 1, states: { done: 0 } });
  expect(reader.get("rolloutsPage", {})).toMatchObject({
    rows: { length: 12 },
    folded: { done: 3 },
    states: { done: 14 },
  });
  expect(reader.get("rolloutsPage", { state: "done" })).toMatchObject({ rows: { length: 14 }, folded: { done: 0 } });
});

test.each(["versions", "upgrades/wave", "progress"])("%s is not ready while a source is being read", async (list) => {
  const fleet = new Fleet(
    [new MemorySource({ name: "mgmt", mode: "demo", objects: [] })],
    {},
    { labels: [], links: [] },
  );
  const ask = askInProcess(QUERY_OPERATIONS, { reader: new FleetReader(fleet) });
  await expect(ask(`/api/v1/${list}`, {})).rejects.toThrow("still being read");
});
