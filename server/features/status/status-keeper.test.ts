import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { CLUSTER } from "@/lib/capi/names";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { hours, minutes } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";
import { openStore } from "@/server/store/store";
import { statusSettings } from "./settings";
import { StatusKeeper, StatusSpans } from "./status-keeper";
import { renderFeed } from "./status-site";

let store;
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
  fleet.start();
  keeper.start();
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
  expect(renderFeed(summary)).toContain("<updated>2026-06-01T12:01:00Z</updated></entry>");
});

test("a dump leaves no history", async () => {
  await watch(buildCluster(), minutes(5), "dump");
  expect(await store.table(StatusSpans).keepSince(0)).toEqual([]);
});
