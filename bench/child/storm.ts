// A fleet of in-memory sources under a steady storm of changes: how long a new fault takes to reach the alerts.
import { setTimeout as sleep } from "node:timers/promises";
import { trim } from "@/lib/capi/providers";
import { set } from "@/lib/demo/draft";
import { AlertEvaluator } from "@/server/features/alerts/alerts";
import { Fleet } from "@/server/fleet/fleet";
import { Scheduler } from "@/server/fleet/scheduler";
import { MemorySource } from "@/server/sources/memory-source";
import { benchObjects } from "../fleet";

const PER_SECOND = 1000;
const FAULTS = 5;

const objects = Array.from(
  benchObjects(Number(process.argv[2]), "site", Date.now()),
  (object) => trim(JSON.parse(JSON.stringify(object))) ?? [],
).flat();
// Alerts are sent only for live sources.
const source = Object.assign(new MemorySource({ name: "site", mode: "demo", objects }), { mode: "live" } as object);
const fleet = new Fleet([source], { patienceOf: () => 0 });
fleet.start();
await fleet.whenReady();

const machines = objects.filter(({ kind }) => kind === "Machine");
const startedAt = performance.now();
let sent = 0;
const storm = setInterval(() => {
  for (; sent < ((performance.now() - startedAt) * PER_SECOND) / 1000; sent++) {
    const machine = machines[(sent * 7919) % machines.length];
    if (machine) source.put(set(structuredClone(machine), { "status.lastUpdated": new Date().toISOString() }));
  }
}, 5);

const evaluator = new AlertEvaluator(fleet);
let alerted = new Set<string>();
const scheduler = new Scheduler(fleet, { warn: console.error });
scheduler.repeat("Alerts could not be evaluated", { every: 1000, betweenRounds: true }, () => {
  alerted = new Set([...evaluator.look([], Date.now()).open.values()].map(({ rule, object }) => `${rule} ${object}`));
});

const healthy = new Set(fleet.diagnosis.clusters().flatMap(({ state, name }) => (state === "healthy" ? name : [])));
let slowest = 0;
for (const cluster of objects
  .filter(({ kind, metadata }) => kind === "Cluster" && healthy.has(metadata.name))
  .slice(-FAULTS)) {
  await sleep(3000);
  const plantedAt = performance.now();
  source.put(set(structuredClone(cluster), { "spec.paused": true }));
  while (!alerted.has(`paused Cluster/${cluster.metadata.namespace}/${cluster.metadata.name}`)) await sleep(20);
  slowest = Math.max(slowest, performance.now() - plantedAt);
}
clearInterval(storm);
await scheduler.stop();
fleet.stop();
console.log(JSON.stringify(slowest / 1000));
