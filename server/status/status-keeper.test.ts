import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { hours, minutes } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";
import { openStore } from "@/server/store/store";
import { statusSettings } from "./settings";
import { StatusKeeper } from "./status-keeper";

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
async function watch(draft, duration, mode = "live") {
  const source = Object.assign(new MemorySource({ name: "mgmt", mode: "dump", objects: objectsOf(draft) }), { mode });
  const fleet = new Fleet([source]);
  const keeper = new StatusKeeper({
    fleet,
    spans: store.statusSpans,
    settings: statusSettings.parse({}),
    log: console,
  });
  fleet.start();
  keeper.start();
  await vi.advanceTimersByTimeAsync(duration);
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

test("a dump leaves no history", async () => {
  await watch(buildCluster(), minutes(5), "dump");
  expect(await store.statusSpans.keepSince(0)).toEqual([]);
});
