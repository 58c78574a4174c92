import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { CLUSTER } from "@/lib/capi/names";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { hours, minutes } from "@/lib/kube/time";
import { summarizeStatus } from "@/lib/status/summary";
import { objectsOf } from "@/lib/testing/diagnose";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";
import { openStore } from "@/server/store/store";
import { renderPage } from "./page";
import { statusSettings } from "./settings";
import { StatusKeeper, StatusSpans } from "./status-keeper";
import { renderFeed } from "./status-site";

let store, atStart;
beforeEach(async () => {
  store = await openStore();
  vi.useFakeTimers({ now: NOW });
});
afterEach(async () => {
  vi.useRealTimers();
  await store.close();
});

/** One run of Refloat, which gives the summary at its end. */
async function watch(draft, duration, mode = "live", halfway = undefined) {
  const source = Object.assign(new MemorySource({ name: "mgmt", mode: "dump", objects: objectsOf(draft) }), { mode });
  const fleet = new Fleet([source]);
  const keeper = new StatusKeeper({
    fleet,
    spans: store.table(StatusSpans),
    settings: statusSettings.parse({}),
    log: console,
  });
  await keeper.start();
  atStart = keeper.summary();
  fleet.start();
  await vi.advanceTimersByTimeAsync(duration / 2);
  await halfway?.(source);
  await vi.advanceTimersByTimeAsync(duration / 2);
  await keeper.stop();
  fleet.stop();
  return keeper.summary();
}

test("history survives a restart, and the time in between is not counted", async () => {
  const down = buildCluster();
  loseConnection(down, 0);
  expect(await watch(down, minutes(10))).toMatchObject({
    state: "outage",
    incidents: [{ text: "The fleet has an outage." }],
  });
  await vi.advanceTimersByTimeAsync(hours(2));
  const { state, components, incidents } = await watch(buildCluster(), minutes(30));
  expect(state).toBe("operational");
  expect(components[0].uptime).toBeCloseTo(0.75, 2);
  expect(incidents).toMatchObject([{ resolved: false, text: expect.stringContaining("for at least 10 min") }]);
});

test("deleting a cluster in trouble is no recovery, and is still known after a restart", async () => {
  const [well, down] = ["well", "down"].map((name) => buildCluster({ name }));
  loseConnection(down, 0);
  well.objects.push(...down.objects);
  const deleteIt = (source) =>
    source.write(
      { object: down.cluster, kind: { ...CLUSTER, version: "v1beta2", plural: "clusters", namespaced: true } },
      { dryRun: false },
    );
  await watch(well, minutes(2), "live", deleteIt);
  const summary = await watch(buildCluster(), minutes(1));
  expect(summary.incidents).toMatchObject([
    { resolved: false, text: "The fleet had an outage for 1 min. An affected cluster was removed." },
  ]);
  const feed = renderFeed(summary, "https://example.com/ops");
  expect(feed).toContain("<updated>2026-06-01T12:01:00Z</updated></entry>");
  expect(feed.match(/href="[^"]*"/g)).toEqual(Array(3).fill(expect.stringContaining("https://example.com/ops/status")));
});

/** A well cluster, and one for each story. */
function fleetOf(...stories) {
  const well = buildCluster({ name: "well" });
  for (const [index, story] of stories.entries()) {
    const draft = buildCluster({ name: `other-${index}` });
    story(draft, 0);
    well.objects.push(...draft.objects);
  }
  return well;
}

test("beside a paused cluster, good time counts as well as bad, and a recovery is seen", async () => {
  await watch(fleetOf(pauseCluster, loseConnection), minutes(1));
  const { state, components, incidents } = await watch(
    fleetOf(pauseCluster, () => {}),
    minutes(9),
  );
  expect([state, components[0].uptime]).toEqual(["unknown", 0.9]);
  expect(components[0].history.at(-1).observed).toBeLessThan(minutes(2) / hours(14));
  expect(incidents).toMatchObject([{ resolved: true, text: "The fleet had an outage for 1 min. It has recovered." }]);
});

test("neither a restart nor a pause of the cluster in trouble is its recovery", async () => {
  await watch(fleetOf(loseConnection), minutes(1));
  const { incidents, components } = await watch(fleetOf(pauseCluster), minutes(15));
  expect(atStart.incidents).toMatchObject([
    { endedAt: undefined, text: "The fleet had an outage when last observed." },
  ]);
  expect(incidents).toMatchObject([{ resolved: false, text: expect.stringContaining("Its end was not observed") }]);
  expect(components[0].uptime).toBeCloseTo(0.9, 1);
});

test("a phase on a later day has its date", () => {
  const midnight = Date.parse("2026-06-01");
  const spans = ["outage", "degraded", "outage"].map((state, index) => ({
    ...{ component: "Shop", state, from: midnight + hours(index - 1), to: midnight + hours(index) },
  }));
  const page = renderPage(summarizeStatus("Status", [{ name: "Shop", state: "unknown" }], spans, NOW));
  expect(page.match(/[^>]*:00:00(?=<)/g)).toEqual(["23:00:00", "2026-06-01 00:00:00", "01:00:00"]);
});

test("a dump leaves no history", async () => {
  await watch(buildCluster(), minutes(5), "dump");
  expect(await store.table(StatusSpans).keepSince(0)).toEqual([]);
});
