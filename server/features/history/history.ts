import { isDeepStrictEqual } from "node:util";
import type { Change } from "@/lib/api/changes";
import { hours, seconds } from "@/lib/kube/time";
import type { Context } from "@/server/features/operation";
import { rolloutKey, type IncidentMark } from "@/server/fleet/records";
import { Scheduler, SerialQueue } from "@/server/fleet/scheduler";
import { MOST_LAG, type History, type HistoryContext } from "./context";
import { changesBeforeRollout } from "./read-changes";
import { ChangeRecorder } from "./recorders/change-recorder";
import { storeDemoPast } from "./recorders/demo-past";
import { FindingRecorder } from "./recorders/finding-recorder";
import { ObjectRecorder } from "./recorders/object-recorder";
import { WatchRecorder } from "./recorders/watch-recorder";
import { IncidentIndex } from "./tables/incident-index";
import { IncidentTable } from "./tables/incidents";
import { Retention } from "./tables/retention";

/** Keeps the incidents and changes in `fleet.records` equal to the database, which other replicas change too. */
class MarkKeeper {
  private readonly queue = new SerialQueue();

  constructor(private readonly context: Context) {}

  refreshIncidents(): Promise<void> {
    const { fleet, store } = this.context;
    return this.queue.take(async () => {
      const open = await store.table(IncidentTable).stillOpen();
      const changes = new Map([...fleet.records.incidents.values()].map(({ id, changes }) => [id, changes]));
      const added = await store.table(IncidentTable).byIds(open.map(({ id }) => id).filter((id) => !changes.has(id)));
      const incidents = new Map<string, IncidentMark>();
      for (const { id, finding_id, acknowledged_by, assignee } of open) {
        const owners = { acknowledgedBy: acknowledged_by ?? undefined, assignee: assignee ?? undefined };
        incidents.set(finding_id, { id, ...owners, changes: changes.get(id) ?? added.get(id)?.changes ?? [] });
      }
      if (!isDeepStrictEqual(incidents, fleet.records.incidents)) fleet.records.set({ incidents });
    });
  }

  /** Call it once the changes seen so far are stored. Each rollout is looked up once. */
  async refreshRollouts(): Promise<void> {
    const { fleet } = this.context;
    const known = fleet.records.rolloutChanges;
    const rolloutChanges = new Map<string, Change[]>();
    for (const rollout of fleet.diagnosis.rollouts()) {
      const { managementCluster, namespace, cluster: name, startedAt } = rollout;
      if (!startedAt) continue;
      const key = rolloutKey(rollout);
      const id = { managementCluster, namespace, name };
      rolloutChanges.set(key, known.get(key) ?? (await changesBeforeRollout(this.context, id, Date.parse(startedAt))));
    }
    if (!isDeepStrictEqual(rolloutChanges, known)) fleet.records.set({ rolloutChanges });
  }
}

const RECORD_INTERVAL = seconds(1);
/** A reload takes over only what was opened before the last one, which this replica has had time to see. */
const RELOAD_INTERVAL = MOST_LAG;
const PRUNE_INTERVAL = hours(1);

/** Starts the recorders. Call it before the fleet starts. */
export async function startHistory(context: HistoryContext): Promise<History & { stop: () => Promise<void> }> {
  const { fleet, store, log, retention } = context;
  await store.table(Retention).forgetInMemory();
  await store.table(IncidentIndex).catchUp();
  await storeDemoPast(context);

  const objects = new ObjectRecorder(context);
  const changes = new ChangeRecorder(context);
  const findings = new FindingRecorder(context, changes);
  const watches = new WatchRecorder(context);
  const marks = new MarkKeeper(context);
  await findings.load();

  const scheduler = new Scheduler(fleet, log);
  let loadedAt = Date.now();

  async function recordFindings(): Promise<void> {
    await findings.record(Date.now());
    await watches.record(Date.now(), scheduler.isStopping);
    await marks.refreshIncidents();
    if (Date.now() - loadedAt < RELOAD_INTERVAL) return;
    await store.table(IncidentIndex).catchUp();
    await findings.load(loadedAt);
    loadedAt = Date.now();
  }
  const recordSpecs = () => changes.flush().then(() => marks.refreshRollouts());
  const prune = () => store.table(Retention).prune(Math.max(0, Date.now() - retention));

  const timing = { every: RECORD_INTERVAL, atStop: true };
  scheduler.repeat("Findings could not be recorded", { ...timing, betweenRounds: true }, recordFindings);
  scheduler.repeat("Changes to objects could not be recorded", timing, () => objects.flush());
  scheduler.repeat("Changes to specs could not be recorded", timing, recordSpecs);
  scheduler.repeat("History could not be pruned", { every: PRUNE_INTERVAL, atOnce: true }, prune);
  const stopObserving = fleet.observe((change) => {
    objects.note(change);
    changes.note(change);
  });

  return {
    observed: (period) => watches.observed(period),
    refreshIncidents: () => marks.refreshIncidents(),
    stop() {
      stopObserving();
      return scheduler.stop();
    },
  };
}
