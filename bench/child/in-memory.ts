// A fleet of in-memory sources under churn, with the views of Triage and Clusters open.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { trim } from "@/lib/capi/providers";
import { set } from "@/lib/demo/draft";
import { textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/kube/object";
import { days, minutes, timestamp } from "@/lib/kube/time";
import { FleetReader } from "@/server/api/fleet-reader";
import { Scope } from "@/server/auth/scope/scope";
import { searchObjects } from "@/server/features/triage/search-objects";
import { Fleet } from "@/server/fleet/fleet";
import { keepHeapTight } from "@/server/fleet/tune-v8";
import { MemorySource } from "@/server/sources/memory-source";
import { benchObjects, benchProviders } from "../fleet";

export interface InMemoryResult {
  /** CPU milliseconds. */
  perEvent: number;
  perEventInOutage: number;
  longestStall: number;
  searchStall: number;
  megabytes: number;
}

const CLUSTERS_PER_SOURCE = 200;
/** Enough for several full garbage collections, so that one more or less does not decide the result. */
const EVENTS = 15_000;
const EVENTS_PER_TICK = 5;

keepHeapTight();
const clusters = Number(process.argv[2]);
const now = Date.now();
// Through JSON, so that no two objects share a string that parsed ones would not.
const asRead = (object: unknown) => trim(JSON.parse(JSON.stringify(object))) ?? [];
const machines: { source: MemorySource; machine: KubeObject }[] = [];
const sources = Array.from({ length: Math.ceil(clusters / CLUSTERS_PER_SOURCE) }, (_, index) => {
  const name = `site${index}`;
  const objects = Array.from(benchObjects(Math.min(clusters, CLUSTERS_PER_SOURCE), name, now), asRead).flat();
  const source = new MemorySource({ name, mode: "demo", objects });
  const own = objects.filter(({ kind, metadata }) => kind === "Machine" && !metadata.deletionTimestamp);
  machines.push(...own.filter((_, position) => position % 10 === 4).map((machine) => ({ source, machine })));
  return source;
});

const fleet = new Fleet(sources);
fleet.start();
await fleet.whenReady();
// On a fleet of this size, something is always silenced.
const [first] = fleet.diagnosis.findings();
const mark = {
  id: "1",
  actor: "bench",
  reason: "Known",
  createdAt: timestamp(now),
  expiresAt: timestamp(now + days(1)),
};
if (first) fleet.records.set({ silences: [{ ...first, ...mark, findingId: first.id, namespace: "" }] });
const reader = new FleetReader(fleet);
fleet.subscribe(() => {
  JSON.stringify([
    reader.view({ view: "fleet" }),
    reader.view({ view: "triage", limit: 30 }),
    reader.view({ view: "clusters", offset: 0, limit: 100 }),
  ]);
});

async function settle(): Promise<void> {
  do await sleep(100);
  while (!fleet.diagnosis.isSettled);
}

/** Nine events in ten only touch a status. The tenth makes a Node unready or ready, which changes a cluster's row. */
function change(event: number): void {
  const flips = event % 10 === 0;
  const picked = machines[((flips ? Math.floor(event / 20) : event) * 7919) % machines.length];
  if (!picked) return;
  const machine = set(structuredClone(picked.machine), { "status.lastUpdated": new Date().toISOString() });
  const conditions = machine.status?.conditions as Record<string, string>[];
  const node = conditions.find((condition) => textAt(condition, "type") === "NodeHealthy");
  if (event % 20 === 0) Object.assign(node ?? {}, { status: "False", lastTransitionTime: new Date().toISOString() });
  picked.source.put(machine);
}

async function churn(events: number): Promise<number> {
  await settle();
  const before = process.cpuUsage();
  for (let event = 0; event < events; event++) {
    change(event);
    if (event % EVENTS_PER_TICK === 0) await sleep(10);
  }
  await settle();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / events;
}

await churn(EVENTS / 10);
const delay = monitorEventLoopDelay({ resolution: 5 });
delay.enable();
const perEvent = await churn(EVENTS);
for (const source of sources) {
  const aws = benchProviders(now).at(-1);
  aws?.scaleToZero(minutes(10));
  for (const object of (aws?.objects ?? []).flatMap(asRead)) source.put(object);
}
const perEventInOutage = await churn(EVENTS);
if (fleet.diagnosis.clusters().some(({ state }) => state !== "unknown"))
  throw new Error("The outage left a cluster known");
const longestStall = delay.max / 1e6;

delay.reset();
await sleep(20);
const everything = new Scope([{ role: "viewer", managementClusters: ["*"], namespaces: ["*"] }]);
for (const text of ["workers", "cluster", "10.1"]) {
  reader.view({ view: "search", text });
  await searchObjects(
    sources.flatMap(({ name }) => fleet.diagnosis.reader(name) ?? []),
    text,
    everything,
  );
  await sleep(20);
}
const result: InMemoryResult = {
  perEvent,
  perEventInOutage,
  longestStall,
  searchStall: delay.max / 1e6,
  megabytes: process.resourceUsage().maxRSS / 1024,
};
console.log(JSON.stringify(result));
fleet.stop();
