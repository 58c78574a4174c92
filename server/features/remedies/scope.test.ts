import { expect, test } from "vitest";
import { NOW } from "@/lib/demo/cluster";
import { demoFleet } from "@/lib/demo/fleet";
import { planRemedy } from "@/lib/remedies/plan";
import { cacheOf, diagnosisOf, trimAll } from "@/lib/testing/diagnose";
import { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter, WITHHELD } from "@/server/auth/scope/scope-filter";
import { scopeAction, scopePlan } from "./scope";

const filterFor = (managementClusters, namespaces, sources = [{ name: "west" }, { name: "east" }]) =>
  new ScopeFilter(new Scope([{ role: "viewer", managementClusters, namespaces }]), sources);
const tenant = filterFor(["west"], ["retail"]);

const OLD_RECORD = {
  ...{ remedy: "resume", managementCluster: "west", object: "Cluster/retail/edge-1" },
  guards: [
    { id: "paused", passed: false, detail: "It has no pause" },
    { id: "safe-side", passed: false, detail: "Only the copy in east is whole" },
  ],
  detail: "The plan was refused: It has no pause; Only the copy in east is whole. This request wrote nothing.",
};
const RECORD = { ...OLD_RECORD, mentions: { "safe-side": ["east"] }, lead: "The plan was refused" };

test("a refusal is worded again from the guards that a tenant may read", () => {
  expect(scopeAction(tenant, RECORD).detail).toBe(
    `The plan was refused: It has no pause; The guard safe-side refuses. ${WITHHELD}. This request wrote nothing.`,
  );
});

test("a management cluster that Refloat no longer watches stays hidden", () => {
  const scoped = scopeAction(filterFor(["west"], ["retail"], [{ name: "west" }]), RECORD);
  expect(JSON.stringify(scoped)).not.toContain("east");
});

test.each([["retail"], ["*"]])("a caller who sees %s everywhere reads all of a record, old or new", (namespace) => {
  for (const record of [OLD_RECORD, RECORD])
    expect(scopeAction(filterFor(["*"], [namespace]), record)).toEqual(OLD_RECORD);
});

test("the words of a record without references are withheld", () => {
  const { guards, detail } = scopeAction(tenant, OLD_RECORD);
  expect([detail, ...guards.map(({ detail }) => detail)]).toEqual(Array(3).fill(expect.stringContaining(WITHHELD)));
});

test("the record of a silence does not quote a finding that may name a hidden twin", () => {
  const old = { ...OLD_RECORD, remedy: "end-silence", guards: [], detail: "Lifted early: It runs in east" };
  expect(scopeAction(tenant, { ...old, lead: "Lifted early" }).detail).toBe("Lifted early");
  expect(scopeAction(tenant, old).detail).toBe(WITHHELD);
  expect(scopeAction(filterFor(["*"], ["retail"]), old).detail).toBe(old.detail);
});

// This fails for a guard or a warning that names another management cluster without mention().
test.each(["connected", "lost"])("no plan in the demo names another management cluster that is %s", (state) => {
  const caches = demoFleet(NOW).map(({ name, objects }) => cacheOf(name, trimAll(objects)));
  const problem = { cause: "unreachable", message: "connection refused", since: NOW };
  if (state === "lost") caches[0].setSyncStatus({ ...caches[0].syncStatus, state, problem });
  const diagnosis = diagnosisOf(caches);
  const resumes = diagnosis
    .clusters()
    .filter(({ namespace }) => namespace === "logistics")
    .map(({ managementCluster, namespace, name }) => ({
      ...{ managementCluster, remedy: "resume", object: `Cluster/${namespace}/${name}` },
    }));
  const requests = [...resumes, ...diagnosis.findings().flatMap(({ remedies }) => remedies)].filter(
    ({ managementCluster }) => diagnosis.reader(managementCluster).syncStatus.state === "connected",
  );
  const named = requests.map((request) => {
    const planned = planRemedy(diagnosis, request, { now: NOW });
    const scoped = scopePlan(filterFor([request.managementCluster], ["*"], caches), planned);
    const others = caches.filter(({ name }) => name !== request.managementCluster);
    const namesOther = (plan) => others.some(({ name }) => JSON.stringify(plan).includes(name));
    expect(namesOther(scoped), JSON.stringify(request)).toBe(false);
    return namesOther(planned.plan);
  });
  expect(named).toContain(true);
});
