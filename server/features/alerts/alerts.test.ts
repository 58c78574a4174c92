import { pino } from "pino";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { syncStatusOfDump } from "@/lib/capi/cache/dump-sync-status";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { label } from "@/lib/demo/draft";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { expireCertificates } from "@/lib/demo/incidents/control-plane";
import { leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { loopReplacements } from "@/lib/demo/incidents/health-checks";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { buildProvider } from "@/lib/demo/provider";
import { days, hours, minutes, seconds, timestamp } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { FleetReader } from "@/server/api/fleet-reader";
import { createMetrics } from "@/server/features/metrics/metrics";
import { Fleet } from "@/server/fleet/fleet";
import { outage } from "@/server/store/outage";
import { openStore } from "@/server/store/store";
import { alertmanager } from "./alertmanager";
import { startAlerts } from "./alerts";
import { webhook } from "./format";
import { AlertTable } from "./notification-log";
import { slack } from "./slack";

const LOST = { state: "lost", problem: { cause: "unreachable", message: "connection refused", since: NOW } };
const RESOLVE_AFTER = seconds(10);

let store;
beforeEach(async () => {
  store = await openStore();
  vi.useFakeTimers({ now: NOW, toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
});
afterEach(() => void vi.useRealTimers());

async function pass(time = seconds(3)) {
  for (let left = time; left > 0; left -= seconds(1)) {
    await vi.advanceTimersByTimeAsync(seconds(1));
    await new Promise(setImmediate);
  }
}

function broken(breakIt = (draft) => loseServer(draft, draft.worker(), hours(2)), options = {}) {
  const draft = buildCluster(options);
  breakIt(draft);
  return draft;
}

function inbox(settings = {}) {
  const bodies = [];
  const send = vi.fn(async (body) => void bodies.push(body));
  const heard = () =>
    bodies.flatMap(({ alerts = [] }) => alerts.map(({ status, finding }) => `${status} ${finding.rule}`));
  return { name: "pager", format: webhook, minSeverity: "warning", send, bodies, heard, ...settings };
}

/** A Refloat on the shared database, whose management cluster is still connecting. */
function startRefloat(
  receivers,
  { name = "mgmt", mode = "live", database = store, settings = {}, display = undefined } = {},
) {
  let sink;
  const fleet = new Fleet(
    [{ name, mode, start: (given) => (sink = given), stop() {} }],
    { resolveAfter: RESOLVE_AFTER, ...settings },
    display,
  );
  const [log, metrics, url] = [pino({ level: "silent" }), createMetrics(fleet), "https://ops.example.com/refloat"];
  const stop = startAlerts({ fleet, store: database, log, metrics, url, receivers });
  fleet.start();
  onTestFinished(() => fleet.stop());
  return {
    ...{ fleet, stop },
    /** `failing` names a kind that cannot be read. */
    async see(drafts, { failing = "", cause = "forbidden", ...syncStatus } = {}) {
      const objects = structuredClone(objectsOf(...drafts));
      for (const object of objects) if (object.kind !== failing) sink.put(object);
      const whole = syncStatusOfDump(objects);
      const fail = (kind) => ({
        ...kind,
        state: "failed",
        optional: kind.kind === "Event",
        problem: { ...LOST.problem, cause },
      });
      sink.report({
        ...whole,
        kinds: whole.kinds.map((kind) => (kind.kind === failing ? fail(kind) : kind)),
        ...syncStatus,
      });
      await pass();
    },
  };
}

test("a finding fires once with a link, and resolves once it has stayed away", async () => {
  const pager = inbox();
  const { see, fleet } = startRefloat([pager]);
  await see([broken()]);
  const [finding] = new FleetReader(fleet).get("findings", {}).findings;
  const url = `https://ops.example.com/refloat/incidents/of/${finding.id}?since=${encodeURIComponent(finding.since)}`;
  expect(pager.bodies).toMatchObject([{ type: "alerts", alerts: [{ status: "firing", url, finding }] }]);

  for (const draft of [buildCluster(), broken(), buildCluster(), broken(), buildCluster()]) await see([draft]);
  expect(pager.heard()).toEqual(["firing terminal-failure"]);
  await pass(RESOLVE_AFTER * 2);
  expect(pager.heard()).toEqual(["firing terminal-failure", "resolved terminal-failure"]);
});

test.each([
  ["turned off", { overrides: { "terminal-failure": { enabled: false } } }],
  ["removed", { rules: [] }],
])("the alert of a rule that is %s ends as unwatched, and not as resolved", async (_, settings) => {
  const pager = inbox();
  const first = startRefloat([pager]);
  await first.see([broken()]);
  await first.stop();
  await startRefloat([pager], { settings }).see([broken()]);
  await pass(minutes(17));
  const heard = pager.heard().filter((line) => line.endsWith("terminal-failure"));
  expect(heard).toEqual(["firing terminal-failure", "unwatched terminal-failure"]);
});

test("each receiver hears from its minimum severity up, and hears of a finding that gets worse", async () => {
  const [pager, chat] = [inbox({ minSeverity: "critical" }), inbox({ name: "chat" })];
  const { see } = startRefloat([pager, chat]);
  const expiring = (within) => [broken((draft) => expireCertificates(draft, within))];
  await see(expiring(days(20)));
  expect([pager.heard(), chat.heard()]).toEqual([[], ["firing certificates-expiring"]]);
  await see(expiring(hours(1)));
  await see(expiring(days(20)));
  expect(pager.heard()).toEqual(["firing certificates-expiring", "downgraded certificates-expiring"]);
  expect(chat.bodies.map(({ alerts }) => alerts[0].finding.severity)).toEqual(["warning", "critical", "warning"]);
});

test("a silence ends the alert without calling it resolved, and its end fires it again", async () => {
  const pager = inbox();
  const { see, fleet } = startRefloat([pager]);
  await see([broken()]);
  const [{ id, severity }] = new FleetReader(fleet).get("findings", {}).findings;
  fleet.records.set({
    silences: [{ id: "s", findingId: id, severity, actor: "ana", expiresAt: timestamp(NOW + hours(1)) }],
  });
  await pass();
  fleet.records.set({ silences: [] });
  await pass();
  expect(pager.heard()).toEqual(["firing", "silenced", "firing"].map((status) => `${status} terminal-failure`));
});

describe.each([
  ["while Refloat runs", (running) => running],
  ["across a restart", async (running, pager) => (await running.stop(), startRefloat([pager]))],
])("%s", (_, carryOn) => {
  async function after(first, then, syncStatus) {
    const pager = inbox();
    const running = startRefloat([pager]);
    await running.see(first);
    const { see } = await carryOn(running, pager);
    await pass(RESOLVE_AFTER * 2);
    await see(then, syncStatus);
    await pass(syncStatus === LOST ? minutes(2) : RESOLVE_AFTER * 2);
    return pager.heard();
  }
  const provider = (downFor?) => {
    const built = buildProvider("infrastructure-openstack", {});
    if (downFor) built.scaleToZero(downFor);
    return built;
  };

  test("an open finding is not sent again", async () => {
    expect(await after([broken()], [broken()])).toEqual(["firing terminal-failure"]);
  });

  test("a repair resolves", async () => {
    expect(await after([broken()], [buildCluster()])).toEqual(["firing terminal-failure", "resolved terminal-failure"]);
  });

  test("a provider that is back resolves", async () => {
    expect(await after([provider(hours(1))], [provider()])).toEqual(["firing provider-down", "resolved provider-down"]);
  });

  test("losing the management cluster resolves nothing", async () => {
    expect(await after([broken()], [], LOST)).toEqual(["firing terminal-failure", "firing unreadable"]);
  });

  test.each([
    ["Cluster", () => [broken(leaveStaleFailure, { release: "v1.10" })]],
    ["Machine", () => [broken()]],
    ["OpenStackMachine", () => [broken()]],
    ["Deployment", () => [provider(hours(1)), buildCluster()]],
  ])("an unreadable %s resolves nothing", async (failing, drafts) => {
    const heard = await after(drafts(), drafts(), { failing });
    expect(heard[0]).toMatch(/^firing/);
    expect(heard.join()).not.toContain("resolved");
  });

  test("a finding that rests on Events is not resolved while they cannot be read", async () => {
    const looping = () => [broken((draft) => loopReplacements(draft, hours(2)))];
    expect(await after(looping(), looping(), { failing: "Event", cause: "timeout" })).toEqual([
      "firing remediation-loop",
    ]);
  });

  test.each([
    ["the controllers lose the cluster", (draft) => loseConnection(draft, 0)],
    ["the cluster is paused", (draft) => pauseCluster(draft, 0)],
    ["its condition gets a new time", (draft) => breakNode(draft, draft.worker(), 0)],
  ])("an unhealthy Node is not resolved because %s", async (_, cover) => {
    const sick = () => broken((draft) => breakNode(draft, draft.worker(), hours(1)));
    const covered = sick();
    cover(covered);
    const heard = await after([sick()], [covered]);
    expect(heard.filter((line) => line.endsWith("node-unhealthy"))).toEqual(["firing node-unhealthy"]);
  });

  test("becoming the symptom of another finding is no repair", async () => {
    const stalled = () => broken((draft) => addWorker(draft, "server", hours(2)));
    expect(await after([provider(), stalled()], [provider(hours(3)), stalled()])).toEqual([
      "firing provisioning-stalled",
      "firing provider-down",
    ]);
  });
});

test("an alert whose management cluster left the config ends as unwatched, and the demo sends nothing", async () => {
  const pager = inbox();
  const first = startRefloat([pager]);
  await first.see([broken()]);
  await first.stop();
  await startRefloat([pager], { mode: "demo" }).see([broken(undefined, { name: "invented" })]);
  await startRefloat([pager], { name: "other" }).see([buildCluster()]);
  await pass(RESOLVE_AFTER * 2);
  expect(pager.heard()).toEqual(["firing terminal-failure"]);
  await pass(minutes(15));
  expect(pager.heard()).toEqual(["firing terminal-failure", "unwatched terminal-failure"]);
});

test("a sender that cannot read the fleet hands over to a replica that can", async () => {
  const pager = inbox();
  const [sender, standby] = [startRefloat([pager]), startRefloat([pager])];
  for (const { see } of [sender, standby]) await see([buildCluster()]);
  await sender.see([], { ...LOST, problem: { ...LOST.problem, since: NOW - minutes(2) } });
  await standby.see([broken()]);
  await pass(minutes(2));
  expect(pager.heard()).toEqual(["firing unreadable", "firing terminal-failure", "resolved unreadable"]);
});

test("what a sender fired while it was cut off is ended by its successor", async () => {
  const pager = inbox();
  let isCutOff = false;
  const cutOff = (table) =>
    new Proxy(table, {
      get:
        (_, key) =>
        (...args) =>
          isCutOff ? Promise.reject(outage("no route")) : table[key](...args),
    });
  const sender = startRefloat([pager], {
    database: { locks: cutOff(store.locks), table: (kind) => cutOff(store.table(kind)) },
  });
  for (const { see } of [sender, startRefloat([pager])]) await see([buildCluster()]);
  isCutOff = true;
  await sender.see([], LOST);
  await pass(minutes(3));
  isCutOff = false;
  await sender.see([buildCluster()]);
  await pass(minutes(1));
  expect(pager.heard()).toEqual(["firing unreadable", "resolved unreadable"]);
});

test("the only sender needs no database to begin", async () => {
  const pager = inbox();
  const fail = () => Promise.reject(outage(new Error("database or disk is full")));
  const database = { isSoleSender: true, table: () => ({ firing: fail, save: fail, remove: fail }) };
  await startRefloat([pager], { database }).see([broken()]);
  await pass(minutes(1));
  expect(pager.heard()).toEqual(["firing terminal-failure"]);
});

test("resolving waits while the database is down", async () => {
  const pager = inbox();
  const { see, fleet } = startRefloat([pager]);
  await see([broken()]);
  fleet.setTrouble("database", true);
  await see([buildCluster()]);
  await pass(RESOLVE_AFTER * 2);
  expect(pager.heard()).toEqual(["firing terminal-failure"]);
  fleet.setTrouble("database", false);
  await pass();
  expect(pager.heard()).toEqual(["firing terminal-failure", "resolved terminal-failure"]);
});

test("replicas send each alert once, also through an outage of the database and after it", async () => {
  const pager = inbox();
  const [standby, sender] = [startRefloat([pager]), startRefloat([pager])];
  const seeBoth = async (draft) => {
    for (const { see } of [sender, standby]) await see([draft]);
  };
  await seeBoth(buildCluster());
  const down = () => Promise.reject(outage(new Error("connection refused")));
  vi.spyOn(store.locks, "extend").mockImplementation(down);
  vi.spyOn(store.table(AlertTable), "save").mockImplementation(down);
  await seeBoth(broken());
  await pass(minutes(1));
  expect(pager.heard()).toEqual(["firing terminal-failure"]);

  vi.restoreAllMocks();
  await pass(minutes(1));
  await sender.stop();
  await seeBoth(buildCluster());
  await pass(RESOLVE_AFTER * 2);
  expect(pager.heard()).toEqual(["firing terminal-failure", "resolved terminal-failure"]);
});

test("a receiver that is down gets six tries and then one in five minutes, and delays no other", async () => {
  const [pager, chat] = [inbox(), inbox({ name: "chat" })];
  pager.send.mockResolvedValue({ kind: "unavailable", cause: "it answered 503" });
  const { see, fleet } = startRefloat([pager, chat]);
  await see([broken()]);
  expect([chat.heard(), fleet.troubles.alerts]).toEqual([["firing terminal-failure"], undefined]);
  await pass(minutes(5));
  expect(pager.send).toHaveBeenCalledTimes(6);
  expect(new FleetReader(fleet).view({ view: "fleet" }).troubles.alerts).toBeDefined();
  await pass(minutes(5));
  expect(pager.send).toHaveBeenCalledTimes(7);

  pager.send.mockReset();
  await pass(minutes(5));
  expect([pager.heard(), fleet.troubles.alerts]).toEqual([["firing terminal-failure"], undefined]);
});

test.each([
  ["a refusal", { isFinal: true }],
  ["a Retry-After", { retryAfter: minutes(2) }],
])("%s is not followed by a quick retry", async (_, failure) => {
  const pager = inbox();
  pager.send.mockResolvedValueOnce({ kind: "unavailable", cause: "no", ...failure });
  await startRefloat([pager]).see([broken()]);
  await pass(minutes(1));
  expect(pager.send).toHaveBeenCalledOnce();
  await pass(minutes(5));
  expect(pager.heard()).toEqual(["firing terminal-failure"]);
});

test("Alertmanager hears each alert again under the same labels, even while unreadable", async () => {
  const pager = inbox({ format: alertmanager() });
  const first = startRefloat([pager]);
  await first.see([broken()]);
  await first.stop();
  const [{ labels }] = pager.bodies[0];
  await startRefloat([pager]).see([], LOST);
  pager.bodies.length = 0;
  await pass(minutes(2));
  const again = pager.bodies.flat().filter((alert) => alert.labels.finding === labels.finding);
  expect(again).toMatchObject([1, 2].map(() => ({ labels, annotations: { stale: "true" } })));
  expect(Date.parse(again[1].endsAt)).toBeGreaterThan(Date.now() + hours(23));
});

test("heartbeats keep their interval, and a start adds no rare one", async () => {
  const [watchdog, chat] = [inbox({ heartbeat: minutes(1) }), inbox({ name: "chat", heartbeat: hours(24) })];
  await startRefloat([watchdog, chat]).see([buildCluster()]);
  await pass(minutes(2));
  expect([watchdog.bodies.map(({ type }) => type), chat.bodies]).toEqual([["heartbeat", "heartbeat", "heartbeat"], []]);
});

describe("by label", () => {
  const display = { labels: ["team"], links: [{ name: "Logs", url: "https://logs.example.com/{name}" }] };
  function ownedBy(team, name = "edge-1") {
    const draft = broken(undefined, { name });
    label(draft.cluster, "team", team);
    return draft;
  }

  test("a receiver hears of its own clusters, and of one that changes hands", async () => {
    const [web, db] = ["web", "db"].map((team) => inbox({ name: team, labelSelector: `team=${team}` }));
    const { see } = startRefloat([web, db], { display });
    await see([ownedBy("web")]);
    expect([web.heard(), db.heard()]).toEqual([["firing terminal-failure"], []]);
    expect(web.bodies[0].alerts[0]).toMatchObject({
      cluster: "retail/edge-1",
      labels: { team: "web" },
      links: [{ name: "Logs", url: "https://logs.example.com/edge-1" }],
    });
    await see([ownedBy("db")]);
    expect([web.heard().at(-1), db.heard()]).toEqual(["unwatched terminal-failure", ["firing terminal-failure"]]);
  });

  test("an outage reaches every team that it holds up, and outlasts a restart that knows no cluster", async () => {
    const web = inbox({ labelSelector: "team=web" });
    const drafts = [ownedBy("web"), ownedBy("db", "edge-2")];
    const first = startRefloat([web], { display });
    await first.see(drafts, LOST);
    const outages = web.bodies.flatMap(({ alerts }) => alerts).filter(({ finding }) => finding.rule === "unreadable");
    expect(outages.map(({ cluster, labels }) => [cluster, labels])).toEqual([[undefined, {}]]);
    await first.stop();
    await startRefloat([web], { display }).see([], LOST);
    expect(web.heard().filter((it) => !it.startsWith("firing"))).toEqual([]);
  });

  test("Alertmanager's alert is replaced when its cluster changes hands", async () => {
    const pager = inbox({ format: alertmanager() });
    const { see } = startRefloat([pager], { display });
    await see([ownedBy("web")]);
    await see([ownedBy("db")]);
    const teamsOf = (alerts) =>
      alerts.map(({ labels, annotations }) => `${labels.team} ${annotations.ending ?? "firing"}`);
    expect(teamsOf(pager.bodies.at(-1))).toEqual(["db firing", "web replaced"]);
  });

  test("a finding that opens in a maintenance window pages nobody until that ends", async () => {
    const pager = inbox();
    const { see, fleet } = startRefloat([pager], { display });
    fleet.records.set({
      windows: [
        { id: "night", active: true, managementClusters: ["mgmt"], labelSelector: "team=web", severity: "critical" },
      ],
    });
    await see([ownedBy("web")]);
    expect(pager.heard()).toEqual([]);
    fleet.records.set({ windows: [] });
    await pass();
    expect(pager.heard()).toEqual(["firing terminal-failure"]);
  });

  test("Slack hears of the first at once, and of the alike ones that trickle in together", async () => {
    const chat = inbox({ format: slack });
    const { see } = startRefloat([chat], { display });
    const drafts = ["ash", "elm", "oak", "yew"].map((name) => ownedBy("web", name));
    for (const size of [1, 2, 3, 4]) await see(drafts.slice(0, size));
    expect(chat.bodies).toHaveLength(1);
    await pass(minutes(1));
    expect(chat.bodies.map(({ text }) => text.split(":", 2)[1])).toEqual([
      expect.stringContaining("1 firing"),
      " 3 firing. 3 clusters",
    ]);
  });
});
