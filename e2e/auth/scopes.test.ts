import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { BINDINGS, startSso } from "../harness/sso";
import { Visitor } from "../harness/visitor";

const TENANTS = [
  { role: "operator", users: ["gwen@example.com"], managementClusters: ["us-east"], namespaces: ["games", "*-system"] },
  { role: "operator", users: ["lars@example.com"], managementClusters: ["eu-north"], namespaces: ["logistics"] },
];

let sso, vera, oskar, petra, gwen, lars;
beforeAll(async () => {
  sso = await startSso({ bindings: [...BINDINGS, ...TENANTS] });
  Object.assign(sso.provider.accounts, { gwen: {}, lars: {} });
  const names = ["vera", "oskar", "petra", "gwen", "lars"];
  [vera, oskar, petra, gwen, lars] = await Promise.all(names.map((name) => new Visitor(sso.url).signIn(name)));
});
afterAll(() => sso.stop());

const tomorrow = () => new Date(Date.now() + 86_400_000).toISOString();
const pause = (object, managementCluster = "eu-west") => ({ managementCluster, remedy: "pause", object });
const view = (request) => `/api/internal/view?view=${encodeURIComponent(JSON.stringify(request))}`;
const findingOf = async (visitor, rule) => (await visitor.json(`/api/v1/findings?rule=${rule}`)).findings[0];
const silence = (visitor, { id }, reason = "Known") =>
  visitor.post("/api/v1/silences", { findingId: id, reason, expiresAt: tomorrow() });

async function run(visitor, request) {
  const { id, acknowledgements } = await visitor.json("/api/v1/plans", request);
  const acknowledged = acknowledgements.map(({ id }) => id);
  return visitor.json("/api/v1/actions", { planId: id, reason: "Ticket 4711", acknowledged });
}

/** All that someone can read about the fleet and one cluster. */
async function everything(visitor, managementCluster, namespace, name) {
  const lists = [
    "findings",
    "clusters",
    "rollouts",
    "upgrades/wave",
    "upgrades/wave/export",
    "progress",
    "moves",
    "providers",
    "silences",
    "actions",
    "actions/export",
    "maintenance-windows",
    "search?text=workers",
    "search?text=controller",
  ];
  const cluster = new URLSearchParams({ managementCluster, namespace, name });
  const [{ id }] = (await visitor.json(`/api/v1/findings?cluster=${namespace}/${name}`)).findings;
  const paths = [
    ...lists.map((list) => `/api/v1/${list}`),
    `/api/v1/timeline?${cluster}`,
    `/api/v1/controller-log?${cluster}&finding=${id}`,
    `/api/v1/moves/readiness?managementCluster=${managementCluster}&namespace=${namespace}`,
    ...["/", "/clusters", "/rollouts", "/moves", "/providers", "/activity", "/maintenance"],
    `/clusters/${managementCluster}/${namespace}/${name}?tab=timeline`,
  ];
  const responses = await Promise.all(paths.map((path) => visitor.get(path)));
  expect(responses.filter(({ ok }) => !ok).map(({ url }) => url)).toEqual([]);
  const stream = (await visitor.get("/api/v1/stream")).body.getReader();
  const event = Buffer.from((await stream.read()).value).toString();
  await stream.cancel();
  return [event, ...(await Promise.all(responses.map((response) => response.text())))].join("\n");
}

const timelineHasFinding = (visitor, query) =>
  expect
    .poll(async () => (await visitor.json(`/api/v1/timeline?type=finding&${query}`)).entries.length)
    .toBeGreaterThan(0);

test("a dead provider explains a tenant's unknown clusters, and nothing names it", async () => {
  const whole = await findingOf(petra, "webhook-down");
  expect((await silence(gwen, whole)).status).toBe(403);
  expect((await silence(petra, whole, "capo is being upgraded")).status).toBe(200);
  expect(await findingOf(gwen, "webhook-down")).toMatchObject({
    ...{ id: whole.id, object: "ManagementCluster//us-east", evidence: [], remedies: [] },
    summary: "A provider's webhook is down, so the status of its clusters is frozen",
    clusters: ["games/ember", "games/meadow", "games/quarry"],
  });
  expect((await gwen.post("/api/v1/plans", whole.remedies[0])).status).toBe(404);

  await timelineHasFinding(gwen, "managementCluster=us-east&namespace=games&name=ember");
  const refused = await run(gwen, { ...pause("Cluster/games/ember", "us-east"), remedy: "resume" });
  expect(refused.action.guards).toContainEqual({
    id: "in-view",
    passed: false,
    detail: "Not all of the cluster could be read",
  });
  const seen = JSON.stringify(refused) + (await everything(gwen, "us-east", "games", "ember"));
  expect(seen.match(/capo|infrastructure-openstack|scaled to zero|payments|edge-7|eu-west|eu-north/g)).toBeNull();
});

test("one side of a move shows nothing of the other, and its guard still refuses", async () => {
  expect(await findingOf(lars, "move-interrupted")).toMatchObject({
    ...{ managementCluster: "eu-north", object: "Cluster/logistics/edge-7", remedies: [] },
    evidence: [{ detail: expect.stringContaining("The source, eu-north") }],
  });
  expect((await lars.json("/api/v1/moves")).moves).toMatchObject([{ sides: [{ role: "source" }], objects: [] }]);
  expect((await lars.json("/api/v1/moves?managementCluster=us-east")).total).toBe(0);

  await timelineHasFinding(lars, "managementCluster=eu-north&namespace=logistics&name=edge-7");
  const request = { ...pause("Cluster/logistics/edge-7", "eu-north"), remedy: "resume" };
  const plan = await lars.json("/api/v1/plans", request);
  expect(plan.allowed).toBe(false);
  expect(plan.guards).toContainEqual({
    id: "safe-side",
    passed: false,
    detail: expect.stringContaining("outside your scope"),
  });
  const seen =
    JSON.stringify([plan, await run(lars, request)]) + (await everything(lars, "eu-north", "logistics", "edge-7"));
  expect(seen.match(/us-east|while deleting the source|Only the target|orchard|billing/g)).toBeNull();
});

test("a viewer reads a plan, but gets no id and silences nothing", async () => {
  const plan = await vera.json("/api/v1/plans", pause("Cluster/retail/edge-2"));
  expect(plan).toMatchObject({ allowed: true, writes: "not-permitted", dryRun: "not-run" });
  expect(plan.id).toBeUndefined();
  const finding = await findingOf(vera, "drain-blocked");
  expect((await silence(vera, finding)).status).toBe(403);
  const { id } = await (await silence(petra, finding)).json();
  expect((await vera.post("/api/v1/silences/lift", { id })).status).toBe(403);
  expect(await oskar.json("/api/v1/silences/lift", { id })).toEqual(
    await oskar.json("/api/v1/silences/lift", { id: "absent" }),
  );
});

test("the audit log and its export count only what is in scope", async () => {
  await run(oskar, pause("Cluster/retail/edge-3"));
  await run(petra, pause("Cluster/platform/core-2"));
  // The follow-up may add to the record between the two reads.
  await vi.waitFor(
    async () => {
      const { total, actions } = await oskar.json("/api/v1/actions");
      expect([total, actions]).toMatchObject([1, [{ actor: "oskar@example.com", result: "written" }]]);
      expect(await oskar.json("/api/v1/actions/export")).toEqual(actions[0]);
    },
    { timeout: 30_000 },
  );
  expect((await everything(oskar, "eu-west", "retail", "edge-4")).match(/core-2|platform\/|us-east|petra/g)).toBeNull();
});

test("what is out of scope answers as what is missing does", async () => {
  const { id } = await findingOf(petra, "drain-blocked");
  async function answers(managementCluster, namespace, name, findingId) {
    const cluster = { managementCluster, namespace, name };
    const responses = await Promise.all([
      oskar.get(view({ view: "cluster", ...cluster })),
      oskar.get(view({ view: "object", managementCluster, key: `cluster.x-k8s.io/Cluster/${namespace}/${name}` })),
      oskar.get(`/api/v1/timeline?${new URLSearchParams(cluster)}`),
      oskar.get(`/api/v1/controller-log?${new URLSearchParams(cluster)}&finding=${findingId}`),
      oskar.get(`/api/v1/crash-log?managementCluster=${managementCluster}&finding=${findingId}`),
      oskar.get(`/api/v1/clusters?managementCluster=${managementCluster}&search=${name}`),
      oskar.post("/api/v1/plans", pause(`Cluster/${namespace}/${name}`, managementCluster)),
      silence(oskar, { id: findingId }),
    ]);
    const texts = await Promise.all(responses.map(async (response) => `${response.status} ${await response.text()}`));
    return texts.map((text) => text.replace(`${namespace}/${name}`, "…").replace(managementCluster, "…"));
  }
  expect(await answers("eu-north", "billing", "orchard", id)).toEqual(
    await answers("eu-north", "retail", "absent", "absent"),
  );
  expect(await answers("us-east", "games", "ember", id)).toEqual(
    await answers("eu-absent", "retail", "absent", "absent"),
  );
});
