import { mkdtemp } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { copyFailure, fail, leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { hours } from "@/lib/kube/time";
import { mayRead, startApiServer, writeKubeconfig, type ApiServer } from "../harness/api-server";
import { freePorts } from "../harness/daemon";
import { startFaultProxy } from "../harness/fault-proxy";
import { about, hang, refuse } from "../harness/faults";
import { startRefloat } from "../harness/refloat";
import { loadCluster, remediesAt } from "../harness/remedies";

let server: ApiServer;
const cleanUps: (() => Promise<unknown>)[] = [];
beforeAll(async () => {
  server = await startApiServer("west");
  await server.installCrds("v1beta1");
  await server.grant("operator", [mayRead(["*"])]);
});
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  await server.stop();
});

const isPatch = ({ query }) => query.has("fieldManager") && !query.has("dryRun");
const mayPatch = (...resources) => server.grant("operator", [{ apiGroups: ["*"], resources, verbs: ["patch"] }]);
const load = (breakIt?) => loadCluster(server, { release: "v1.10" }, breakIt);
const failureOf = async (object) => (await server.get(object)).status.failureReason;

/** Refloat behind a proxy that can misbehave. `start` gives a further process on the same database. */
async function serve(user = "admin", flags = ["--allow-writes"], atEnd = onTestFinished) {
  const proxy = await startFaultProxy(server);
  atEnd(() => proxy.stop());
  const folder = await mkdtemp(join(server.folder, "run-"));
  const kubeconfig = await writeKubeconfig(join(folder, "kubeconfig"), [proxy.context(user)]);
  async function start() {
    const refloat = await startRefloat(["--kubeconfig", kubeconfig, "--data-dir", folder, ...flags]);
    atEnd(async () => void (await refloat.stop()));
    return { refloat, ...remediesAt(refloat.url, "west") };
  }
  return { proxy, start, ...(await start()) };
}

const shared = {};

/** One Refloat for all tests of a user that leave it running. Each sees only its own requests and audit records. */
async function serveShared(user = "admin") {
  const serving = await (shared[user] ??= serve(user, undefined, (cleanUp) => cleanUps.push(cleanUp)));
  const earlier = new Set((await serving.audit()).map(({ id }) => id));
  serving.proxy.reset();
  return { ...serving, audit: async () => (await serving.audit()).filter(({ id }) => !earlier.has(id)) };
}

test("a write is dry-run, audited, logged, announced and followed, and a new resourceVersion spoils nothing", async () => {
  const { cluster } = await load(leaveStaleFailure);
  const { plan, run, audit, refloat, proxy } = await serveShared();
  const planned = await plan("clear-failure", cluster);
  expect(planned).toMatchObject({ allowed: true, dryRun: "passed", writes: "live" });
  expect(await failureOf(cluster)).toBe("UpdateError");
  const lists = proxy.requests.filter(({ query }) => query.has("limit"));
  expect(lists.filter(({ query }) => query.has("resourceVersion"))).toEqual([]);
  expect(lists.filter(about("secrets")).map(({ accept }) => accept)).toEqual([expect.stringContaining("Metadata")]);

  await server.patch(cluster, { metadata: { labels: { touched: "yes" } } });
  const lostRace = proxy.inject(refuse(409, "the object has been modified"), isPatch, 1);
  const actor = userInfo().username;
  expect(await run(planned)).toMatchObject({ status: 200, body: { result: "written", actor, reason: "Ticket 4711" } });
  expect([lostRace.hits, await failureOf(cluster)]).toEqual([1, undefined]);
  expect(await server.list("v1", "Event")).toContainEqual(
    expect.objectContaining({
      reason: "RefloatRemedy",
      message: expect.stringContaining(`${actor} ran clear-failure`),
    }),
  );
  await expect.poll(audit).toMatchObject([{ outcome: "watching", progress: [{ done: true }, { done: false }] }]);
  // No controller runs here, so the test moves the phase on.
  await server.patchStatus(cluster, { phase: "Provisioned" });
  await expect.poll(audit).toMatchObject([{ outcome: "resolved", steps: [{ written: true }] }]);
  expect(refloat.log()).toMatch(/"audit":.*"result":"running"[^]*"audit":.*"result":"written"/);

  await server.patchStatus(cluster, cluster.status);
  await expect.poll(audit).toMatchObject([{ outcome: "came-back" }]);
});

test("with writes off, the plan is shown, nothing is sent, and an attempt is audited", async () => {
  const { cluster } = await load(leaveStaleFailure);
  const { plan, run, audit, proxy } = await serve("admin", []);
  const planned = await plan("clear-failure", cluster);
  expect(planned).toMatchObject({ allowed: true, writes: "off", dryRun: "not-run" });
  expect(planned.steps[0].kubectl).toContain("--context=west");
  expect(await run(planned)).toMatchObject({
    status: 403,
    body: { detail: expect.stringContaining("--allow-writes") },
  });
  expect(proxy.requests.filter(({ query }) => query.has("fieldManager"))).toEqual([]);
  expect(await audit()).toMatchObject([{ result: "refused", remedy: "clear-failure" }]);
});

test("the dry run of a delete deletes nothing, and a re-created Machine is not deleted", async () => {
  const draft = await load((draft) => loseServer(draft, draft.worker(), hours(1)));
  const { machine } = draft.worker();
  const { plan, run } = await serveShared();
  const planned = await plan("replace-machine", machine);
  expect(planned.dryRun).toBe("passed");
  const original = await server.patch(machine, { metadata: { finalizers: null } });
  expect(original.metadata.deletionTimestamp).toBeUndefined();

  await server.delete(machine);
  await server.create({ ...original, metadata: { ...original.metadata, uid: undefined, resourceVersion: undefined } });
  await server.patchStatus(machine, machine.status);
  expect(await run(planned)).toMatchObject({ status: 409, body: { detail: expect.stringContaining("re-created") } });
  expect((await server.get(machine)).metadata.deletionTimestamp).toBeUndefined();
});

test("a failure whose message has changed is not cleared unread", async () => {
  const { cluster } = await load(leaveStaleFailure);
  const { plan, run } = await serveShared();
  const planned = await plan("clear-failure", cluster);
  await server.patchStatus(cluster, { failureMessage: `${cluster.status.failureMessage}, again` });
  expect(await run(planned)).toMatchObject({ status: 409, body: { action: { result: "refused" } } });
  expect(await failureOf(cluster)).toBe("UpdateError");
});

test("double clicks on two processes at once write once", async () => {
  const { cluster } = await load(leaveStaleFailure);
  const first = await serve();
  const second = await first.start();
  const plans = [await first.plan("clear-failure", cluster), await second.plan("clear-failure", cluster)];
  const answers = await Promise.all(plans.flatMap((planned) => [first.run(planned), second.run(planned)]));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
  expect(first.proxy.requests.filter(isPatch)).toHaveLength(1);
  expect(await second.audit()).toHaveLength(4);
});

test("a 403 refuses the plan at the dry run, or fails the action later", async () => {
  const { cluster } = await load(leaveStaleFailure);
  const { plan, run, audit } = await serveShared("operator");
  const forbidden = expect.stringContaining('cannot patch resource "clusters/status"');
  const denied = await plan("clear-failure", cluster);
  expect(denied).toMatchObject({ allowed: false, dryRun: "failed", lacksRights: true });
  expect(await audit()).toMatchObject([{ result: "refused", detail: forbidden }]);

  const revoke = await mayPatch("clusters/status");
  expect((await run(denied)).status).toBe(409);
  const planned = await plan("clear-failure", cluster);
  await revoke();
  expect(await run(planned)).toMatchObject({ status: 502, body: { detail: forbidden, action: { result: "failed" } } });
  expect(await failureOf(cluster)).toBe("UpdateError");
});

test("a failed second step says that the first was written", async () => {
  const draft = await load((draft) => {
    fail(draft, draft.worker().infrastructure, "state is ERROR");
    copyFailure(draft, draft.worker().machine, draft.worker().infrastructure, "state is ERROR");
  });
  const { machine, infrastructure } = draft.worker();
  const { plan, run, audit } = await serveShared("operator");
  onTestFinished(await mayPatch("openstackmachines/status"));
  const revoke = await mayPatch("machines/status");
  const planned = await plan("clear-failure", machine);
  await revoke();
  expect((await run(planned)).body.detail).toMatch(/forbidden.* 1 earlier step was written\.$/);
  expect(await audit()).toMatchObject([{ result: "partial", steps: [{ written: true }, { written: false }] }]);
  expect([await failureOf(infrastructure), await failureOf(machine)]).toEqual([undefined, "UpdateError"]);
});

test("a dead admission webhook fails the action and refuses the next plan", async () => {
  const { cluster } = await load();
  const { plan, run } = await serveShared();
  const planned = await plan("pause", cluster);
  const [port] = await freePorts(1);
  await server.create({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: "dead" },
    webhooks: [
      {
        ...{ name: "dead.example.com", sideEffects: "None", admissionReviewVersions: ["v1"] },
        clientConfig: { url: `https://127.0.0.1:${port}` },
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": cluster.metadata.namespace } },
        rules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["UPDATE"], resources: ["clusters"] }],
      },
    ],
  });
  await expect.poll(() => plan("pause", cluster)).toMatchObject({ allowed: false, dryRun: "failed" });
  expect((await run(planned)).body.action).toMatchObject({
    result: "failed",
    detail: expect.stringContaining('failed calling webhook "dead.example.com"'),
  });
  expect((await server.get(cluster)).spec.paused).toBeUndefined();
});

test("a kind that cannot be read afresh refuses the action, though the cache has it", async () => {
  const { cluster } = await load(leaveStaleFailure);
  const { plan, run, proxy } = await serveShared();
  const planned = await plan("clear-failure", cluster);
  proxy.inject(refuse(500, "etcd is down"), about("openstackclusters"));
  expect(await run(planned)).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining("cannot be read") },
  });
  expect(await failureOf(cluster)).toBe("UpdateError");
});

test.each([
  ["a broken connection", { answer: (response) => response.destroy() }],
  ["a gateway timeout", refuse(504, "request did not complete within the allotted timeout")],
  ["a proxy's 408", refuse(408, "request timeout")],
  ["a proxy's 499", refuse(499, "client closed request")],
])("%s after sending is unknown, and keeps the lock", async (_, fault) => {
  const { cluster } = await load();
  const { plan, run, proxy } = await serveShared();
  proxy.inject(fault, isPatch, 1);
  expect(await run(await plan("pause", cluster))).toMatchObject({
    status: 504,
    body: { action: { result: "unknown" } },
  });
  expect(await run(await plan("pause", cluster))).toMatchObject({ status: 409, body: { title: "Locked" } });
  expect(proxy.requests.filter(isPatch)).toHaveLength(1);
});

test("after SIGTERM a running remedy ends and answers its caller, and no new one starts", async () => {
  const [{ cluster }, { cluster: other }] = [await load(leaveStaleFailure), await load()];
  const { plan, run, refloat, proxy } = await serve();
  const [first, second] = [await plan("clear-failure", cluster), await plan("pause", other)];
  let release;
  const held = proxy.inject({ until: new Promise((resolve) => (release = resolve)) }, isPatch, 1);
  const running = run(first);
  await expect.poll(() => held.hits).toBe(1);

  const stopped = refloat.stop();
  await expect.poll(async () => (await fetch(`${refloat.url}/readyz`)).status).toBe(503);
  expect(await run(second)).toMatchObject({ status: 503, body: { title: "Stopping" } });
  // Longer than other requests get to finish.
  setTimeout(release, 1000);
  expect(await running).toMatchObject({ status: 200, body: { result: "written" } });
  expect([await stopped, proxy.requests.filter(isPatch).length]).toEqual([0, 1]);
});

test("after kill -9 between intent and result the outcome is unknown, and nothing is retried", async () => {
  const { cluster } = await load(leaveStaleFailure);
  const { plan, run, refloat, proxy, start } = await serve();
  const planned = await plan("clear-failure", cluster);
  const held = proxy.inject(hang, isPatch, 1);
  const cutOff = expect(run(planned)).rejects.toThrow();
  await expect.poll(() => held.hits).toBe(1);

  const survivor = await start();
  expect(await survivor.audit()).toMatchObject([{ result: "running" }]);
  await refloat.stop("SIGKILL");
  await cutOff;
  await expect
    .poll(survivor.audit)
    .toMatchObject([{ result: "unknown", detail: expect.stringContaining("Outcome unknown") }]);
  expect(await survivor.run(planned)).toMatchObject({ status: 409, body: { title: "Plan used" } });
  expect([proxy.requests.filter(isPatch).length, await failureOf(cluster)]).toEqual([1, "UpdateError"]);
});

test("a group is written one at a time, and the write that the API server refuses stops the rest", async () => {
  const clusters = [];
  for (let index = 0; index < 4; index++) clusters.push((await load(leaveStaleFailure)).cluster);
  const { plan, runGroup, audit, proxy } = await serveShared();
  const plans = [];
  for (const cluster of clusters) plans.push(await plan("clear-failure", cluster));
  const isThird = (request) => request === proxy.requests.filter(isPatch)[2];
  proxy.inject(refuse(403, "denied by policy"), isThird, 1);

  expect(await runGroup(plans)).toMatchObject({
    status: 502,
    body: {
      detail: expect.stringMatching(/^Stopped at plan 3 of 4.*denied by policy.*The 2 before it were written/),
      actions: [{ result: "written" }, { result: "written" }, { result: "failed" }],
      notRun: [plans[3].id],
    },
  });
  expect(await Promise.all(clusters.map(failureOf))).toEqual([undefined, undefined, "UpdateError", "UpdateError"]);
  expect((await audit()).map(({ group }) => group.position)).toEqual([3, 2, 1]);

  expect((await runGroup([await plan("clear-failure", clusters[2]), plans[3]])).status).toBe(200);
  expect(await Promise.all(clusters.map(failureOf))).toEqual(Array(4).fill(undefined));
});
