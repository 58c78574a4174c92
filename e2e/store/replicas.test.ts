import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { displayName, refTo } from "@/lib/kube/identity";
import { hours, timestamp } from "@/lib/kube/time";
import { startApiServer, writeKubeconfig } from "../harness/api-server";
import { startFaultProxy } from "../harness/fault-proxy";
import { hang } from "../harness/faults";
import { startInbox } from "../harness/inbox";
import { PASSWORD, startPostgres } from "../harness/postgres";
import { loadCluster } from "../harness/remedies";
import { startReplicas } from "../harness/replicas";
import { tokenRequest } from "../harness/tokens";
import { Visitor } from "../harness/visitor";

const isPatch = ({ query }) => query.has("fieldManager") && !query.has("dryRun");

let server, postgres, proxy, inbox, replicas, petra, one, two;

/** Petra's browser, as a load balancer sends it to this replica. */
function at({ url }) {
  const json = (path, body?) => petra.json(`${url}/api/v1/${path}`, body);
  return {
    json,
    findingOf: async ({ metadata }) => (await json(`findings?namespace=${metadata.namespace}`)).findings[0],
    audit: async ({ metadata }) => (await json(`actions?cluster=${metadata.namespace}/${metadata.name}`)).actions,
    plan: (cluster) =>
      json("plans", { managementCluster: "west", remedy: "clear-failure", object: displayName(refTo(cluster)) }),
    run: ({ id }) =>
      petra.post(`${url}/api/v1/actions`, { planId: id, reason: "Ticket 4711", confirm: "edge-1", acknowledged: [] }),
  };
}

/** The failure comes last, in one write. On a cluster that is half loaded it would be another finding for a moment. */
async function breakCluster() {
  const draft = await loadCluster(server, { release: "v1.10" });
  const { cluster } = draft;
  leaveStaleFailure(draft);
  await server.patchStatus(cluster, cluster.status);
  await expect.poll(() => two.findingOf(cluster)).toMatchObject({ rule: "stale-failure" });
  return cluster;
}

const alertsOf = ({ metadata }) =>
  inbox.received
    .flatMap(({ body }) => body.alerts)
    .filter(({ finding }) => finding.rule === "stale-failure" && finding.object.includes(`/${metadata.namespace}/`))
    .map(({ status }) => status);

beforeAll(async () => {
  postgres = await startPostgres();
  [server, inbox] = await Promise.all([startApiServer("west"), startInbox()]);
  await server.installCrds("v1beta1");
  proxy = await startFaultProxy(server);
  const kubeconfig = await writeKubeconfig(join(server.folder, "proxied"), [proxy.context()]);
  const alerts = { resolveAfter: "1s", receivers: [{ type: "webhook", url: inbox.url }] };
  replicas = await startReplicas(postgres, server.folder, ["--kubeconfig", kubeconfig, "--allow-writes"], { alerts });
  petra = new Visitor(replicas.one.url);
  // The sign-in begins on one replica, and ends on the other.
  await petra.follow((await petra.authorize("petra")).replace(replicas.one.url, replicas.two.url));
  [one, two] = [at(replicas.one), at(replicas.two)];
});
afterAll(async () => {
  await replicas.stop();
  await Promise.all([proxy, inbox, postgres, server].map((part) => part.stop()));
});

test("a session made on one replica works on the other, and ends on both", async () => {
  const vera = await new Visitor(replicas.one.url).signIn("vera");
  const kept = new Map(vera.cookies);
  expect(await vera.json(`${replicas.two.url}/api/v1/whoami`)).toMatchObject({ name: "vera@example.com" });
  await vera.post("/auth/sign-out");
  for (const [name, value] of kept) vera.cookies.set(name, value);
  expect((await vera.get(`${replicas.two.url}/api/v1/whoami`)).status).toBe(401);
});

test("a write that both get under one key is stored once, and both give its answer", async () => {
  const [request, key] = [tokenRequest(), { "idempotency-key": crypto.randomUUID() }];
  const send = async ({ url }) => (await petra.post(`${url}/api/v1/tokens`, request, key)).json();
  const racing = await Promise.all([send(replicas.one), send(replicas.two)]);
  const made = racing.find(({ secret }) => secret);
  expect([await send(replicas.one), await send(replicas.two)]).toEqual([made, made]);
  expect((await one.json("tokens")).tokens).toMatchObject([{ id: made.id }]);
});

test("the same remedy sent to both writes once, and its alert and its history are told once", async () => {
  const cluster = await breakCluster();
  await expect.poll(() => alertsOf(cluster)).toEqual(["firing"]);
  const plans = [await one.plan(cluster), await two.plan(cluster)];
  const answers = await Promise.all(plans.flatMap((plan) => [one.run(plan), two.run(plan)]));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
  expect(proxy.requests.filter(isPatch)).toHaveLength(1);
  await expect.poll(() => alertsOf(cluster)).toEqual(["firing", "resolved"]);
  for (const replica of [one, two]) {
    expect((await replica.audit(cluster)).map(({ result }) => result).sort()).toEqual([
      "refused",
      "refused",
      "refused",
      "written",
    ]);
    const timeline = `timeline?managementCluster=west&namespace=${cluster.metadata.namespace}&name=edge-1&type=finding`;
    const told = async () =>
      (await replica.json(timeline)).entries.filter(({ object }) => object.startsWith("Cluster/"));
    // The alert and the closing are stored by jobs of their own, in either order.
    await expect.poll(told).toHaveLength(2);
  }
});

test("a silence made on one replica is honoured by the other, and by the alerts", async () => {
  const cluster = await breakCluster();
  await expect.poll(() => alertsOf(cluster)).toEqual(["firing"]);
  const { id: findingId } = await two.findingOf(cluster);
  await two.json("silences", { findingId, reason: "Vendor ticket 42", expiresAt: timestamp(Date.now() + hours(1)) });
  await expect.poll(() => one.findingOf(cluster)).toMatchObject({ silence: { reason: "Vendor ticket 42" } });
  await expect.poll(() => alertsOf(cluster)).toEqual(["firing", "silenced"]);
});

test("while the database is down, findings and alerts go on, and remedies are refused with the reason", async () => {
  const cluster = await breakCluster();
  const [earlier, writes] = [await one.plan(cluster), proxy.requests.filter(isPatch).length];
  await postgres.crash();
  const during = await breakCluster();
  await expect.poll(() => alertsOf(during)).toEqual(["firing"]);

  const plan = await two.plan(cluster);
  expect(plan.allowed).toBe(false);
  expect(plan.guards.at(-1)).toMatchObject({
    passed: false,
    detail: expect.stringContaining("database is unavailable"),
  });
  const detail = "Refloat's database is unavailable. This request wrote nothing.";
  expect(await (await one.run(earlier)).json()).toMatchObject({ status: 503, detail });
  expect(proxy.requests.filter(isPatch)).toHaveLength(writes);
  for (const probe of ["healthz", "readyz"]) expect((await petra.get(`/${probe}`)).status).toBe(200);

  await postgres.start();
  await expect.poll(async () => (await two.json("actions")).actions?.[0]).toMatchObject({ result: "refused", detail });
  expect((await two.run(earlier)).status).toBe(200);
  expect(replicas.one.log().match(/"msg":"The database is unavailable"/g)).toHaveLength(1);
  expect(replicas.one.log() + replicas.two.log()).not.toContain(PASSWORD);
  expect(alertsOf(during)).toEqual(["firing"]);
});

test("killing a replica in the middle of a write loses no audit record, and no alert is repeated", async () => {
  const [doomed, survivor] = replicas.one.log().includes("Alerts were sent")
    ? [replicas.one, replicas.two]
    : [replicas.two, replicas.one];
  const cluster = await breakCluster();
  await expect.poll(() => alertsOf(cluster)).toEqual(["firing"]);
  const { total } = await at(doomed).json("actions");
  const plan = await at(doomed).plan(cluster);
  const held = proxy.inject(hang, isPatch, 1);
  const answer = at(doomed)
    .run(plan)
    .then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(() => held.hits).toBe(1);
  await doomed.stop("SIGKILL");
  expect(await answer).toBe(false);

  two = at(survivor);
  await expect
    .poll(() => two.audit(cluster))
    .toMatchObject([{ result: "unknown", actor: "petra@example.com", reason: "Ticket 4711" }]);
  expect((await two.json("actions")).total).toBe(total + 1);
  expect(await (await two.run(await two.plan(cluster))).json()).toMatchObject({ title: "Locked" });
  const later = await breakCluster();
  await expect.poll(() => alertsOf(later)).toEqual(["firing"]);
  expect(alertsOf(cluster)).toEqual(["firing"]);
});
