import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { minutes } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { ScopedDiagnosis } from "@/server/auth/scope/scoped-diagnosis";
import { Fleet } from "@/server/fleet/fleet";
import { createDemoSources } from "@/server/sources/demo-source";
import { MemorySource } from "@/server/sources/memory-source";
import { FleetReader, fleetReaders } from "./fleet-reader";

const fleet = new Fleet(createDemoSources());
const whole = new FleetReader(fleet);
const fleetFor = fleetReaders(fleet);
beforeAll(() => {
  fleet.start();
  return fleet.whenReady();
});
afterAll(() => fleet.stop());

const scopeOf = (managementClusters, namespaces, role = "viewer") =>
  new Scope([{ role, managementClusters, namespaces }]);
const TRIAGE = { view: "triage", limit: 100 };

test.each([
  { view: "fleet" },
  TRIAGE,
  ...["findings", "clusters", "rollouts", "moves", "namespaces", "providers"].map((view) => ({
    view,
    offset: 0,
    limit: 100,
  })),
  { view: "readiness", managementCluster: "eu-west", namespace: "platform", target: "eu-north" },
  { view: "cluster", managementCluster: "us-east", namespace: "games", name: "ember" },
])("a scope that names every management cluster has the same $view as none", (request) => {
  expect(fleetFor(scopeOf(["eu-*", "us-east"], ["*"])).view(request)).toEqual(whole.view(request));
});

test("those with the same rights share each view until the fleet changes", () => {
  const view = (role) => fleetFor(scopeOf(["*"], ["retail"], role)).view(TRIAGE);
  const before = view("viewer");
  expect(before.findings.map(({ clusters }) => clusters[0]).sort()).toEqual([
    "retail/edge-1",
    "retail/edge-4",
    "retail/shop",
  ]);
  expect(view("viewer")).toBe(before);
  fleet.records.set({ silences: [] });
  expect(view("viewer")).not.toBe(before);
});

test("Silence is offered only where the caller operates the finding's cause", () => {
  const everywhere = { role: "viewer", managementClusters: ["*"], namespaces: ["*"] };
  const operator = (managementClusters, namespaces) => ({ role: "operator", managementClusters, namespaces });
  const offered = (...rights) =>
    fleetFor(new Scope(rights))
      .view(TRIAGE)
      .findings.flatMap(({ maySilence, clusters }) => (maySilence ? clusters : []))
      .sort();
  expect(offered(everywhere)).toEqual([]);
  expect(offered(everywhere, operator(["*"], ["retail"]))).toEqual(["retail/edge-1", "retail/edge-4", "retail/shop"]);
  // A dead provider holds these up.
  expect(offered(operator(["*"], ["games"]))).toEqual([]);
  // An interrupted move shows on both sides, and has its cause on one.
  expect(["eu-north", "us-east"].flatMap((side) => offered(operator([side], ["logistics"])))).toEqual([
    "logistics/edge-7",
  ]);
});

test("neither a link nor a search reaches a finding outside the scope", () => {
  const [{ id }] = whole.view({ view: "search", text: "ledger-db-0" }).findings;
  const [billing, retail] = ["billing", "retail"].map((namespace) => fleetFor(scopeOf(["*"], [namespace])));
  expect(billing.view({ view: "finding", id })).toMatchObject({ id });
  expect(retail.view({ view: "finding", id })).toBeNull();
  expect(retail.view({ view: "search", text: "orchard" })).toEqual({
    clusters: [],
    clusterCount: 0,
    findings: [],
    findingCount: 0,
  });
});

test("lists that have not changed are not narrowed again", () => {
  const scope = scopeOf(["*"], ["games"]);
  const scoped = new ScopedDiagnosis(fleet.diagnosis, new ScopeFilter(scope, fleet.sources));
  const read = () => [scoped.findings(), scoped.clusters(), scoped.rollouts()];
  expect(read().map(({ length }) => length)).toEqual([1, 4, 0]);
  const sees = vi.spyOn(scope, "sees");
  read();
  expect(sees).not.toHaveBeenCalled();
});

test("a tenant hears of an unreadable management cluster before any cluster is known, but not its address", async () => {
  const problem = { cause: "unreachable", message: "connect ECONNREFUSED 192.0.2.1:6443", since: Date.now() };
  const start = (sink) => sink.report({ state: "lost", kinds: [], problem });
  const lost = new Fleet([{ name: "west", mode: "live", start, stop() {} }]);
  lost.start();
  await lost.whenReady();
  lost.stop();
  const findingsFor = (names) => fleetReaders(lost)(scopeOf(names, ["retail"])).get("findings", {}).findings;
  expect(findingsFor(["west"])).toMatchObject([
    { summary: "The management cluster cannot be read in full", evidence: [] },
  ]);
  expect(findingsFor(["east"])).toEqual([]);
});

test("a pending fault is seen only in its own namespace", async () => {
  const drafts = ["retail", "games"].map((namespace) => buildCluster({ namespace, now: Date.now() }));
  for (const draft of drafts) breakNode(draft, draft.worker(), minutes(2));
  const young = new Fleet([new MemorySource({ name: "west", mode: "demo", objects: objectsOf(...drafts) })]);
  onTestFinished(() => young.stop());
  young.start();
  await young.whenReady();
  const retail = fleetReaders(young)(scopeOf(["*"], ["retail"]));
  const own = [{ clusters: ["retail/edge-1"], dueAt: expect.any(String) }];
  expect([retail.get("findings", { state: "pending" }).findings, retail.view(TRIAGE).pending]).toMatchObject([
    own,
    own,
  ]);
});
