import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { minutes } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { FleetReader } from "@/server/api/fleet-reader";
import { MemorySource } from "@/server/sources/memory-source";
import { Fleet } from "./fleet";

beforeEach(() => vi.useFakeTimers({ now: NOW }));
afterEach(() => vi.useRealTimers());

test("publishes a finding when it falls due, though no event arrives", async () => {
  const draft = buildCluster();
  blockDrain(draft, draft.worker(), minutes(14));
  const fleet = new Fleet([new MemorySource({ name: "mgmt", mode: "demo", objects: objectsOf(draft) })]);
  const published = [];
  fleet.subscribe(() => published.push(new FleetReader(fleet).view({ view: "fleet" }).findings));
  fleet.start();
  await vi.advanceTimersByTimeAsync(minutes(2));
  fleet.stop();
  expect(published).toEqual([0, 1]);
});

test("a source that never answers delays no other, and keeps the fleet from being ready", async () => {
  const silent = { name: "silent", mode: "live", start() {}, stop() {} };
  const fleet = new Fleet([
    silent,
    new MemorySource({ name: "mgmt", mode: "demo", objects: objectsOf(buildCluster()) }),
  ]);
  fleet.start();
  await vi.advanceTimersByTimeAsync(100);
  fleet.stop();
  expect(fleet.isReady()).toBe(false);
  expect(new FleetReader(fleet).view({ view: "fleet" }).managementClusters).toMatchObject([
    { name: "silent", syncStatus: "connecting", clusters: 0 },
    { name: "mgmt", syncStatus: "connected", clusters: 1 },
  ]);
});

test("a change is diagnosed at once after the wall clock has jumped ahead, as it does when a laptop wakes", async () => {
  const draft = buildCluster();
  const source = new MemorySource({ name: "mgmt", mode: "demo", objects: objectsOf(draft) });
  const fleet = new Fleet([source]);
  fleet.start();
  await vi.advanceTimersByTimeAsync(100);
  vi.setSystemTime(NOW + minutes(180));
  blockDrain(draft, draft.worker(), 0);
  for (const object of objectsOf(draft)) source.put(object);
  await vi.advanceTimersByTimeAsync(100);
  fleet.stop();
  expect(fleet.diagnosis.findings()).toMatchObject([{ rule: "drain-blocked" }]);
});

test("while the diagnosis is behind, the pages say so and no gate passes", async () => {
  const objects = objectsOf(buildCluster());
  const source = new MemorySource({ name: "mgmt", mode: "demo", objects });
  const fleet = new Fleet([source]);
  const reader = new FleetReader(fleet);
  const verdicts = () => [
    reader.view({ view: "fleet" }).troubles.diagnosis !== undefined,
    reader.get("check", {}).passed,
    reader.get("progress", { cluster: "retail/edge-1" }).state === "unknown",
  ];
  fleet.start();
  await vi.advanceTimersByTimeAsync(100);
  const starved = vi.spyOn(fleet.diagnosis, "isConsistent", "get").mockReturnValue(false);
  source.put(objects.find(({ kind }) => kind === "Machine"));
  await vi.advanceTimersByTimeAsync(11_000);
  expect(verdicts()).toEqual([true, false, true]);
  starved.mockRestore();
  await vi.advanceTimersByTimeAsync(100);
  fleet.stop();
  expect(verdicts()).toEqual([false, true, false]);
});
