import { setImmediate as otherWork } from "node:timers/promises";
import type { ChangesQuery, ChangesResult } from "@/lib/api/changes";
import type { TimelineQuery, TimelineResult } from "@/lib/api/timeline";
import { hours, seconds } from "@/lib/kube/time";
import type { Caller } from "@/server/auth/caller";
import { Jobs, whenSettled } from "@/server/fleet/background";
import { BATCH } from "@/server/store/batches";
import { warnOf } from "@/server/store/outage";
import type { HistoryContext } from "./context";
import { ChangeRecorder } from "./change-recorder";
import { storeDemoPast } from "./demo-past";
import { FindingRecorder, MOST_LAG } from "./finding-recorder";
import { MarkKeeper } from "./mark-keeper";
import { ObjectRecorder } from "./object-recorder";
import { listChanges } from "./read-changes";
import { readTimeline } from "./read-timeline";
import { WatchRecorder } from "./watch-recorder";

const RECORD_INTERVAL = seconds(1);
/** A reload takes over only what was opened before the last one, which this replica has had time to see. */
const RELOAD_INTERVAL = MOST_LAG;
const PRUNE_INTERVAL = hours(1);

/** All that pages and routes may ask about the past. */
export interface History {
  timeline(caller: Caller, query: TimelineQuery): Promise<TimelineResult>;
  changes(caller: Caller, query: ChangesQuery): Promise<ChangesResult>;
}

export interface RunningHistory extends History {
  /** When each management cluster was being read. */
  observed: WatchRecorder["observed"];
  /** Shows on the findings at once what has just been done to their incidents. */
  refreshIncidents(): Promise<void>;
  stop(): Promise<void>;
}

async function prune({ store, retention }: HistoryContext): Promise<void> {
  const before = Math.max(0, Date.now() - retention);
  for (const table of [store.observations, store.episodes]) {
    while ((await table.prune(before, BATCH)) === BATCH) await otherWork();
  }
  await store.incidents.prune();
  await store.watchSpans.prune(before);
}

/** Start it before the fleet. */
export async function startHistory(context: HistoryContext): Promise<RunningHistory> {
  const { fleet, store, log } = context;
  // A dump or the demo starts afresh each time, and so does its history.
  for (const { name } of fleet.sources.filter(({ mode }) => mode !== "live"))
    for (const table of [store.observations, store.episodes, store.watchSpans]) await table.forgetInMemory(name);
  await storeDemoPast(context);

  const objects = new ObjectRecorder(context);
  const changes = new ChangeRecorder(context);
  const findings = new FindingRecorder(context, changes);
  const watches = new WatchRecorder(context);
  const marks = new MarkKeeper(context);
  // Refloat must also start on a database that takes no writes.
  await store.incidents.adoptEpisodes().catch(warnOf(log, "Earlier findings could not be made incidents"));
  await findings.load();

  const jobs = new Jobs();
  const run = (what: string, work: () => Promise<void>) =>
    jobs.start(what, work, warnOf(log, `History could not be ${what}`));

  let loadedAt = Date.now();
  let isStopping = false;
  async function recordFindings(): Promise<void> {
    await findings.record(Date.now());
    await watches.record(Date.now(), isStopping);
    await marks.refreshIncidents();
    if (Date.now() - loadedAt < RELOAD_INTERVAL) return;
    await store.incidents.adoptEpisodes();
    await findings.load(loadedAt);
    loadedAt = Date.now();
  }
  const look = whenSettled(fleet, () => run("recorded for findings", recordFindings));
  function record(): void {
    look.request();
    run("recorded for objects", () => objects.flush());
    run("recorded for specs", () => changes.flush().then(() => marks.refreshRollouts()));
  }
  const pruneOld = () => run("pruned", () => prune(context));

  const stopObserving = fleet.observe((change) => {
    objects.note(change);
    changes.note(change);
  });
  const timers = [setInterval(record, RECORD_INTERVAL), setInterval(pruneOld, PRUNE_INTERVAL)];
  pruneOld();

  return {
    timeline: ({ scope }, query) => readTimeline(context, scope, query),
    changes: ({ scope }, query) => listChanges(context, scope, query),
    observed: (period) => watches.observed(period),
    refreshIncidents: () => marks.refreshIncidents(),
    async stop() {
      isStopping = true;
      for (const timer of timers) clearInterval(timer);
      stopObserving();
      look.stop();
      await jobs.finish();
      record();
      await jobs.finish();
    },
  };
}
