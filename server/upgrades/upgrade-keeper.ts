import type { ClusterId } from "@/lib/api/clusters";
import { clusterKey } from "@/lib/api/vocabulary";
import { isReadable } from "@/lib/diagnosis/absence";
import { groupById } from "@/lib/diagnosis/finding";
import { upgradeFactsOf } from "@/lib/upgrades/facts";
import type { UpgradeHistory } from "@/lib/upgrades/history";
import { advanceUpgrade, type UpgradeRecord } from "@/lib/upgrades/record";
import { changesVersion, rolloutsByCluster } from "@/lib/upgrades/upgrades";
import { labelsOf } from "@/lib/views/labels";
import { placeOf, type HistoryContext } from "@/server/history/context";
import { MOST_LAG } from "@/server/history/finding-recorder";
import { inBatches } from "@/server/store/batches";

const byRecency = (a: UpgradeRecord, b: UpgradeRecord): number =>
  Number(!b.ended) - Number(!a.ended) ||
  (b.ended?.at ?? 0) - (a.ended?.at ?? 0) ||
  (b.startedAt ?? 0) - (a.startedAt ?? 0);

/** Advances each cluster's upgrade as the fleet changes, stores it, and keeps what the queries need in the fleet. */
export class UpgradeKeeper {
  /** By `clusterKey`: its last two upgrades, the latest first. */
  private readonly recent = new Map<string, UpgradeRecord[]>();
  /** By id. They wait here while the database is unavailable. */
  private readonly unsaved = new Map<string, UpgradeRecord>();
  private drains: UpgradeHistory["drains"] = "unreadable";
  private loadedAt?: number;

  constructor(private readonly context: HistoryContext) {}

  /** Repeated, to take in what other replicas have stored. */
  async load(now: number): Promise<void> {
    const { fleet, store, retention } = this.context;
    const isOurs = ({ managementCluster }: ClusterId, inMemory: boolean) =>
      fleet.isInMemory(managementCluster) === inMemory;
    try {
      const stored = await store.upgrades.savedSince(this.loadedAt === undefined ? 0 : this.loadedAt - MOST_LAG);
      for (const { record, inMemory } of stored)
        if (isOurs(record, inMemory) && !this.unsaved.has(record.id)) this.remember(record);
      const drains = (await store.upgrades.blockedDrains()).filter((drain) => isOurs(drain, drain.inMemory));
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

  /** Call it only while the diagnosis is settled, because one in progress lacks clusters that still exist. */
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
    const { fleet, store } = this.context;
    await inBatches([...this.unsaved.values()], async (records) => {
      await store.upgrades.save(
        records.map((record) => ({ record, inMemory: placeOf(fleet, record).inMemory })),
        now,
      );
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
        ({ ended, managementCluster }) => !ended || ended.at >= time || fleet.isInMemory(managementCluster),
      );
      if (kept.length > 0) this.recent.set(key, kept);
      else this.recent.delete(key);
    }
  }

  private publish(): void {
    const nth = (index: number) =>
      new Map([...this.recent].flatMap(([key, records]) => (records[index] ? [[key, records[index]] as const] : [])));
    this.context.fleet.setUpgradeHistory({ latest: nth(0), previous: nth(1), drains: this.drains });
  }
}
