import { setImmediate as otherWork } from "node:timers/promises";
import type { TimelineQuery, TimelineResult } from "@/lib/api/timeline";
import { hours, seconds } from "@/lib/kube/time";
import type { Caller } from "@/server/auth/caller";
import { Jobs, whenSettled } from "@/server/fleet/background";
import { BATCH } from "@/server/store/batches";
import { warnOf } from "@/server/store/outage";
import type { HistoryContext } from "./context";
import { FindingRecorder, MOST_LAG } from "./finding-recorder";
import { ObjectRecorder } from "./object-recorder";
import { readTimeline } from "./read-timeline";

const RECORD_INTERVAL = seconds(1);
/** A reload takes over only what was opened before the last one, which this replica has had time to see. */
const RELOAD_INTERVAL = MOST_LAG;
const PRUNE_INTERVAL = hours(1);

/** All that pages and routes may ask about the past. */
export interface History {
  timeline(caller: Caller, query: TimelineQuery): Promise<TimelineResult>;
}

async function prune({ store, retention }: HistoryContext): Promise<void> {
  const before = Math.max(0, Date.now() - retention);
  for (const table of [store.observations, store.episodes]) {
    while ((await table.prune(before, BATCH)) === BATCH) await otherWork();
  }
}

/** Start it before the fleet. */
export async function startHistory(context: HistoryContext): Promise<History & { stop(): Promise<void> }> {
  const { fleet, store, log } = context;
  // A dump or the demo starts afresh each time, and so does its history.
  for (const { name } of fleet.sources.filter(({ mode }) => mode !== "live"))
    for (const table of [store.observations, store.episodes]) await table.forgetInMemory(name);

  const objects = new ObjectRecorder(context);
  const findings = new FindingRecorder(context);
  await findings.load();

  const jobs = new Jobs();
  const run = (what: string, work: () => Promise<void>) =>
    jobs.start(what, work, warnOf(log, `History could not be ${what}`));

  let loadedAt = Date.now();
  async function recordFindings(): Promise<void> {
    await findings.record(Date.now());
    if (Date.now() - loadedAt < RELOAD_INTERVAL) return;
    await findings.load(loadedAt);
    loadedAt = Date.now();
  }
  const look = whenSettled(fleet, () => run("recorded for findings", recordFindings));
  function record(): void {
    look.request();
    run("recorded for objects", () => objects.flush());
  }
  const pruneOld = () => run("pruned", () => prune(context));

  const stopObserving = fleet.observe((change) => objects.note(change));
  const timers = [setInterval(record, RECORD_INTERVAL), setInterval(pruneOld, PRUNE_INTERVAL)];
  pruneOld();

  return {
    timeline: ({ scope }, query) => readTimeline(context, scope, query),
    async stop() {
      for (const timer of timers) clearInterval(timer);
      stopObserving();
      look.stop();
      await jobs.finish();
      record();
      await jobs.finish();
    },
  };
}
