import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { mayRead, startApiServer, tokenOf, type ApiServer } from "@/e2e/harness/api-server";
import { looseMachine, startChurn } from "@/e2e/harness/churn";
import { startFaultProxy, type FaultProxy, type Matcher } from "@/e2e/harness/fault-proxy";
import * as faults from "@/e2e/harness/faults";
import { eventually, observe, type ObservedSource } from "@/e2e/harness/observed-source";
import { buildCluster } from "@/lib/demo/cluster";
import type { Timing } from "@/server/sources/live/timing";

const ETCD_CHECK_FAILS = faults.reply(500, "[+]ping ok\n[-]etcd failed: reason withheld\n");

const { about, listOf, watchOf } = faults;
const NAMESPACE = "retail";
const doomed = looseMachine("doomed", NAMESPACE);

let server: ApiServer;
let proxy: FaultProxy;
let stopChurn: () => Promise<void>;

beforeAll(async () => {
  server = await startApiServer("faults");
  await server.installCrds("v1beta2");
  const secondPage = Array.from({ length: 520 }, (_, index) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: `page-${index}`, namespace: NAMESPACE },
  }));
  await server.load([...buildCluster({ namespace: NAMESPACE }).objects, ...secondPage]);
});
afterAll(() => server.stop());

beforeEach(async ({ task }) => {
  proxy = await startFaultProxy(server);
  await server.delete(doomed).catch(() => {});
  await server.create(doomed);
  stopChurn = startChurn(server, NAMESPACE, task.name);
});
afterEach(async () => {
  await stopChurn();
  await proxy.stop();
});

const connect = async (timing?: Partial<Timing>, entry = proxy.context()) =>
  (await observe(server, entry, { timing })).until({ state: "connected" });

async function expectHealed(seen: ObservedSource): Promise<void> {
  await stopChurn();
  await seen.untilInSyncWith(server);
}

const count = (matches: Matcher) => proxy.requests.filter(matches).length;

/** With waits of 25 ms, doubling up to 250 ms or more, no more than this many tries fit. A hot loop makes hundreds. */
async function expectNoHotLoop(matches: Matcher): Promise<void> {
  const [before, start] = [count(matches), Date.now()];
  await sleep(1000);
  expect(count(matches) - before).toBeLessThan(10 + (Date.now() - start) / 100);
}

describe("says nothing of", () => {
  it("watches that the server ends on time, and does not list again", async () => {
    const seen = await connect({ watchLength: 600 });
    const [reports, lists] = [seen.reports.length, count(listOf("machines"))];
    await eventually(() => expect(count(watchOf("machines"))).toBeGreaterThan(3));
    await expectHealed(seen);
    expect([seen.reports.length, count(listOf("machines"))]).toEqual([reports, lists]);
  });

  it("a 410 in a watch, and delivers the deletion that it missed", async () => {
    const seen = await connect();
    const reports = seen.reports.length;
    const hang = proxy.inject(faults.hang, watchOf("machines"));
    await server.delete(doomed);
    await eventually(() => expect(hang.hits).toBe(1));
    hang.lift();
    const expiry = proxy.inject(faults.expireWatch, watchOf("machines"), 1);
    proxy.cut(watchOf("machines"));

    await expectHealed(seen);
    expect([expiry.hits, seen.reports.length]).toEqual([1, reports]);
    expect(seen.names("Machine")).not.toContain("retail/doomed");
  });

  it("a 410 in a paged list, which it starts again", async () => {
    const isNextPage: Matcher = (request) => request.resource === "configmaps" && request.query.has("continue");
    const expiry = proxy.inject(faults.refuse(410, "The provided continue parameter is too old"), isNextPage, 1);
    const seen = await connect();
    expect(seen.names("ConfigMap").filter((name) => name.startsWith("retail/page-"))).toHaveLength(520);
    expect([expiry.hits, count(isNextPage)]).toEqual([1, 2]);
    expect(seen.reports.flatMap(({ kinds }) => kinds.filter(({ state }) => state === "failed"))).toEqual([]);
    await expectHealed(seen);
  });

  it("a bare 429 on first use", async () => {
    proxy.inject(faults.refuse(429, "storage is (re)initializing", 1), about("machines"), 1);
    const seen = await connect();
    expect(seen.kind("Machine")?.state).toBe("listed");
  });

  it.each([
    ["reset inside an event", faults.splitAt(faults.insideEvent, "reset")],
    ["ended inside an event", faults.splitAt(faults.insideEvent, "end")],
    ["reset inside a character", faults.splitAt(faults.insideCharacter, "reset")],
    ["ended inside a character", faults.splitAt(faults.insideCharacter, "end")],
  ])("a stream that is %s", async (_, fault) => {
    const seen = await connect();
    const [reports, lists] = [seen.reports.length, count(listOf("machines"))];
    await stopChurn();
    await seen.untilInSyncWith(server);
    const cut = proxy.inject(fault, watchOf("machines"), 1);
    await server.patch(doomed, { metadata: { annotations: { note: "🚢" } } });
    await expectHealed(seen);
    expect([cut.hits, seen.reports.length, count(listOf("machines"))]).toEqual([1, reports, lists]);
  });

  it("characters that arrive in two pieces", async () => {
    const seen = await connect();
    const split = proxy.inject(faults.splitAt(faults.insideCharacter, "continue"), watchOf("machines"));
    await eventually(() => expect(split.hits).toBeGreaterThan(10));
    await expectHealed(seen);
  });

  it("a server that no longer knows the last version, as after a restore", async () => {
    const seen = await connect();
    const tooLarge = faults.refuse(504, "Timeout: Too large resource version: 9, current: 1");
    proxy.inject(tooLarge, (request) => listOf("machines")(request) && request.query.has("resourceVersion"));
    proxy.inject(faults.expireWatch, watchOf("machines"), 1);
    proxy.cut(watchOf("machines"));
    await server.delete(doomed);
    await expectHealed(seen);
  });
});

describe("marks one kind stale, keeps its objects, and heals after", () => {
  const webhookDown = "conversion webhook for cluster.x-k8s.io/v1beta1, Kind=Machine failed: connection refused";

  it.each([
    { name: "429 for long", fault: faults.refuse(429, "Too many requests"), cause: "error" },
    { name: "410 on every try", fault: faults.refuse(410, "too old"), cause: "error" },
    { name: "a dead conversion webhook", fault: faults.refuse(429, webhookDown), cause: "conversion-webhook" },
    { name: "JSON that is no list", fault: faults.reply(200, "{}"), cause: "error" },
    { name: "watches that close at once", fault: faults.closeAtOnce, cause: "error", matches: watchOf("machines") },
    { name: "a refused watch", fault: faults.refuse(403, "no"), cause: "forbidden", matches: watchOf("machines") },
  ])("$name", async ({ fault, cause, matches = about("machines") }) => {
    const seen = await connect({ grace: 2000 });
    const injection = proxy.inject(fault, matches);
    proxy.cut(matches);
    await seen.untilKind("Machine", { state: "failed", optional: false, problem: { cause } });
    expect(seen.names("Machine")).toContain("retail/doomed");
    const reports = seen.reports.length;

    await server.delete(doomed);
    await expectNoHotLoop(matches);
    expect(seen.reports).toHaveLength(reports);
    expect(seen.syncStatus.state).toBe("connected");
    expect(seen.syncStatus.kinds.filter(({ state }) => state !== "listed").map(({ kind }) => kind)).toEqual([
      "Machine",
    ]);

    injection.lift();
    await expectHealed(seen);
  });

  it("429 with Retry-After, which it honours", async () => {
    const seen = await connect({ grace: 1500 });
    const before = proxy.requests.length;
    proxy.inject(faults.refuse(429, "Too many requests", 2), about("machines"), 1);
    proxy.cut(about("machines"));
    await seen.untilKind("Machine", { state: "failed", problem: { message: "Too many requests" } });
    await server.delete(doomed);
    await expectHealed(seen);
    const [refused, next] = proxy.requests.slice(before).filter(about("machines"));
    expect(Number(next?.at) - Number(refused?.at)).toBeGreaterThanOrEqual(2000);
  });

  it("one watch that hangs", async () => {
    const seen = await connect({ watchLength: 600, watchOverdue: 2000 });
    proxy.inject(faults.hang, watchOf("machines"), 1);
    await server.delete(doomed);
    await seen.untilKind("Machine", { state: "failed", problem: { cause: "timeout" } });
    await expectHealed(seen);
  });

  it("a permission that is revoked and restored", async () => {
    const revoke = await server.grant("viewer", [mayRead(["*"])]);
    const seen = await connect({ watchLength: 600 }, proxy.context("viewer"));
    await revoke();
    await seen.untilKind("Machine", { state: "failed", problem: { cause: "forbidden" } });
    await seen.until({ state: "connected", seesAllCrds: false });
    await server.delete(doomed);
    await expectNoHotLoop(about("machines"));
    expect(seen.names("Machine")).toContain("retail/doomed");

    await server.grant("viewer", [mayRead(["*"])]);
    await expectHealed(seen);
    expect(seen.syncStatus.seesAllCrds).toBe(true);
  });
});

describe("loses the whole management cluster, and heals in one report, after", () => {
  async function expectOutage(seen: ObservedSource, cause: string, end: () => unknown): Promise<void> {
    await seen.until({ state: "lost", problem: { cause, lastReadAt: expect.any(Number) } });
    expect(seen.syncStatus.kinds.filter(({ state }) => state !== "failed")).toEqual([]);
    expect(seen.names("Machine")).toContain("retail/doomed");
    const [reports, since] = [seen.reports.length, seen.syncStatus.problem?.since];
    await expectNoHotLoop(() => true);
    expect(seen.reports).toHaveLength(reports);

    await end();
    await expectHealed(seen);
    const [healed, ...more] = seen.reports.slice(reports).filter(({ state }) => state !== "lost");
    expect(healed?.kinds.filter(({ state }) => state !== "listed")).toEqual([]);
    expect(more).toEqual([]);
    expect(seen.reports.at(-2)?.problem?.since).toBe(since);
    expect(seen.names("Machine")).not.toContain("retail/doomed");
  }

  it("a silent hang, which delays no other source", async () => {
    const [seen, other] = [await connect({ heartbeatDeadline: 6000 }), await connect({}, server.context())];
    const hang = proxy.inject(faults.hang);
    await server.delete(doomed);
    await eventually(() => expect(other.names("Machine")).not.toContain("retail/doomed"));
    await expectOutage(seen, "timeout", hang.lift);
    expect(other.reports.map(({ state }) => state)).not.toContain("lost");
  });

  it("a token that is refused until its file is rotated", async () => {
    const tokenFile = join(server.folder, "rotating-token");
    await writeFile(tokenFile, tokenOf("admin"));
    await server.grant("operator", [mayRead(["*"])]);
    const seen = await connect({}, { ...proxy.context(), user: { tokenFile } });
    await writeFile(tokenFile, "expired");
    // One 401 makes it read the file again. From then on the refusals are the server's own.
    proxy.inject(faults.refuse(401, "Unauthorized"), about("readyz"), 1);
    await expectOutage(seen, "unauthorized", async () => {
      await server.delete(doomed);
      await writeFile(tokenFile, `${tokenOf("operator")}\n`);
    });
  });

  it("a server that has lost its etcd", async () => {
    const seen = await connect();
    const both = [
      proxy.inject(ETCD_CHECK_FAILS, about("readyz")),
      proxy.inject(faults.reply(500, "etcdserver: request timed out"), listOf("clusters")),
    ];
    await expectOutage(seen, "error", () => server.delete(doomed).then(() => both.forEach(({ lift }) => lift())));
  });

  it("a kill and a restart", async () => {
    await server.grant("tenant", [mayRead(["*"])]);
    const [seen, direct] = [await connect({}, proxy.context("tenant")), await connect({}, server.context())];
    await server.kill();
    await direct.until({ state: "lost", problem: { cause: "unreachable" } });
    await expectOutage(seen, "unreachable", async () => {
      const blocked = proxy.inject(faults.reply(502, ""), listOf("machines"));
      await server.restart();
      await server.delete(doomed);
      blocked.lift();
    });
    await direct.untilInSyncWith(server);
  });
});

it("keeps its watches while only /readyz fails", async () => {
  const seen = await connect();
  proxy.inject(ETCD_CHECK_FAILS, about("readyz"));
  const [lists, probes] = [count(listOf("machines")), count(listOf("clusters"))];
  await expect.poll(() => count(listOf("clusters"))).toBeGreaterThan(probes + 2);
  await expectHealed(seen);
  expect(count(listOf("machines"))).toBe(lists);
});

it("connects through a gateway that hides /readyz", async () => {
  proxy.inject(faults.reply(404, "not found"), about("readyz"));
  await expectHealed(await connect());
});

it("does not take a web page for an empty management cluster", async () => {
  proxy.inject(faults.reply(200, "<html>Sign in</html>"));
  const seen = await observe(server, proxy.context(), { timing: { grace: 200 } });
  await seen.until({ state: "lost", problem: { cause: "error", message: "the server's answer is not JSON" } });
});

it.each(["connected", "hanging"])("leaves no socket or timer behind when stopped while %s", async (state) => {
  await stopChurn();
  const countTimers = () => process.getActiveResourcesInfo().filter((type) => type === "Timeout").length;
  if (state === "hanging") proxy.inject(faults.hang, about("machines"));
  const timers = countTimers();
  const seen = await observe(server, proxy.context());
  await eventually(() => expect(count(about("machines"))).toBeGreaterThan(0));
  if (state === "connected") await seen.until({ state });

  seen.source.stop();
  const [reports, objects] = [seen.reports.length, seen.objects.size];
  await sleep(100);
  expect(countTimers()).toBeLessThanOrEqual(timers);
  await eventually(async () => expect(await proxy.countSockets()).toBe(0));
  expect([seen.reports.length, seen.objects.size]).toEqual([reports, objects]);
});
