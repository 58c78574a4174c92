import { setImmediate as nextTurn } from "node:timers/promises";
import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { isReadable } from "@/lib/diagnosis/absence";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { groupById } from "@/lib/kube/group-by";
import { seconds } from "@/lib/kube/time";
import { labelsOf } from "@/lib/lists/labels";
import { inspect } from "@/lib/upgrades/readiness";
import { advanceUpgrade, upgradeFactsOf, type UpgradeHistory, type UpgradeRecord } from "@/lib/upgrades/record";
import { changesVersion, rolloutsByCluster } from "@/lib/upgrades/upgrades";
import { MOST_LAG, type HistoryContext } from "@/server/features/history/context";
import { Scheduler, SerialQueue } from "@/server/fleet/scheduler";
import { inBatches } from "@/server/store/table";
import { demoUpgrades } from "./demo-upgrades";
import { UpgradeTable } from "./tables";

const byRecency = (a: UpgradeRecord, b: UpgradeRecord): number =>
  Number(!b.ended) - Number(!a.ended) ||
  (b.ended?.at ?? 0) - (a.ended?.at ?? 0) ||
  (b.startedAt ?? 0) - (a.startedAt ?? 0);

/** Advances each cluster's upgrade as the fleet changes, stores it, and keeps what the queries need in the fleet. */
export class UpgradeKeeper {
  /** Each cluster's last two upgrades by `clusterKey`, the latest first. */
  private readonly recent = new Map<string, UpgradeRecord[]>();
  /** The records that have yet to be stored, by id. They wait here while the database is unavailable. */
  private readonly unsaved = new Map<string, UpgradeRecord>();
  private drains: UpgradeHistory["drains"] = "unreadable";
  private loadedAt?: number;

  constructor(private readonly context: HistoryContext) {}

  /** Reads the stored upgrades. This is repeated, to take in what other replicas have stored. */
  async load(now: number): Promise<void> {
    const { store, retention } = this.context;
    try {
      const stored = await store
        .table(UpgradeTable)
        .savedSince(this.loadedAt === undefined ? 0 : this.loadedAt - MOST_LAG);
      for (const record of stored) if (!this.unsaved.has(record.id)) this.remember(record);
      const drains = await store.reading().table(UpgradeTable).blockedDrains();
      this.drains = new Map(drains.map(({ at, by, ...id }) => [clusterKey(id), { at, by }]));
      this.loadedAt = now;
    } catch (error) {
      this.drains = "unreadable";
      throw error;
    } finally {
      this.forgetEndedBefore(now - retention);
      this.publish();
    }
  }

  /** Advances each upgrade. Call this only while the diagnosis is settled, because one in progress lacks clusters that still exist. */
  advance(wallClock: number): void {
    const { diagnosis } = this.context.fleet;
    const rolling = rolloutsByCluster(diagnosis);
    const begun = diagnosis
      .rollouts()
      .filter(changesVersion)
      .map((rollout) => ({ ...rollout, name: rollout.cluster }));
    const open = [...this.recent.values()].flatMap(([latest]) => (latest && !latest.ended ? latest : []));
    let hasChanged = false;
    for (const [key, [id]] of groupById<ClusterId>([...begun, ...open], clusterKey)) {
      if (!isReadable(diagnosis, id)) continue;
      const [last] = this.recent.get(key) ?? [];
      const records = advanceUpgrade(last, {
        cluster: { ...id, labels: labelsOf(diagnosis, id) ?? {} },
        facts: upgradeFactsOf(diagnosis, id),
        rollouts: rolling.get(key) ?? [],
        now: diagnosis.timeIn(id.managementCluster, wallClock),
      });
      // As JSON, because a record that was read back has lost its undefined fields.
      for (const record of records.filter((it) => JSON.stringify(it) !== JSON.stringify(last))) {
        this.remember(record);
        this.unsaved.set(record.id, record);
        hasChanged = true;
      }
    }
    if (hasChanged) this.publish();
  }

  async save(now: number): Promise<void> {
    const { store } = this.context;
    await inBatches([...this.unsaved.values()], async (records) => {
      await store.table(UpgradeTable).save(records, now);
      for (const record of records) if (this.unsaved.get(record.id) === record) this.unsaved.delete(record.id);
    });
  }

  private remember(record: UpgradeRecord): void {
    const others = this.recent.get(clusterKey(record))?.filter(({ id }) => id !== record.id) ?? [];
    this.recent.set(clusterKey(record), [record, ...others].sort(byRecency).slice(0, 2));
  }

  private forgetEndedBefore(time: number): void {
    const { fleet } = this.context;
    for (const [key, records] of this.recent) {
      // A dump is judged at a time of its own, which may be long ago.
      const kept = records.filter(
        ({ ended, managementCluster }) => !ended || ended.at >= time || !fleet.isLive(managementCluster),
      );
      if (kept.length > 0) this.recent.set(key, kept);
      else this.recent.delete(key);
    }
  }

  private publish(): void {
    const nth = (index: number) =>
      new Map([...this.recent].flatMap(([key, records]) => (records[index] ? [[key, records[index]] as const] : [])));
    this.context.fleet.records.set({ upgradeHistory: { latest: nth(0), previous: nth(1), drains: this.drains } });
  }
}

/** Inspecting lets other work run after this many milliseconds. */
const SLICE = 10;

/**
 * Inspects the clusters that have changed since the last time. A query cannot pause, so one that had to inspect a
 * whole fleet would hold up the server for seconds.
 */
export async function inspectAhead(diagnosis: DiagnosisResults, signal?: AbortSignal): Promise<void> {
  let pauseAt = performance.now() + SLICE;
  for (const summary of diagnosis.clusters()) {
    if (signal?.aborted) return;
    // Until then the first diagnosis needs the time more.
    if (diagnosis.hasDiagnosed(summary.managementCluster)) inspect(diagnosis, summary);
    if (performance.now() < pauseAt) continue;
    await nextTurn();
    pauseAt = performance.now() + SLICE;
  }
}

const INTERVAL = seconds(2);

/** Starts following upgrades, and returns its own clean-up. Call it after `startHistory`, and before the fleet starts. */
export async function startUpgrades(context: HistoryContext): Promise<() => Promise<void>> {
  const { fleet, store, log, retention } = context;
  for (const { name } of fleet.sources.filter(({ mode }) => mode === "demo"))
    await store.table(UpgradeTable).save(demoUpgrades(name, Date.now()), Date.now());
  const keeper = new UpgradeKeeper(context);
  await keeper.load(Date.now());

  // In turn, so that a load cannot bring back a record that a save has just replaced.
  const turns = new SerialQueue();
  const save = () => turns.take(() => keeper.save(Date.now()));
  const prune = () => store.table(UpgradeTable).prune(Math.max(0, Date.now() - retention));
  const reload = () => turns.take(() => keeper.load(Date.now()).then(prune));
  const stopping = new AbortController();

  const scheduler = new Scheduler(fleet, log);
  const timing = { every: INTERVAL, atStop: true };
  scheduler.repeat("Upgrades could not be followed", { ...timing, betweenRounds: true }, () =>
    keeper.advance(Date.now()),
  );
  scheduler.repeat("Upgrades could not be recorded", timing, save);
  scheduler.repeat("Upgrades could not be read", { every: MOST_LAG }, reload);
  scheduler.repeat("Upgrade readiness could not be checked", { every: INTERVAL }, () =>
    inspectAhead(fleet.diagnosis, stopping.signal),
  );
  return () => {
    stopping.abort();
    return scheduler.stop();
  };
}
