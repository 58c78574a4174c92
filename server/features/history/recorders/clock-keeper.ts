import { compareText } from "@/lib/api/words";
import { clocksOf, type UnitMemory } from "@/lib/diagnosis/memory";
import { RecordedIds } from "@/lib/diagnosis/recorded-ids";
import { latestWording } from "@/lib/history/revisions";
import { isFullyRead } from "@/lib/kube/sync-status";
import { seconds } from "@/lib/kube/time";
import { Episodes } from "@/server/features/history/tables/episodes";
import type { Context } from "@/server/features/operation";
import type { Fleet } from "@/server/fleet/fleet";
import { Scheduler } from "@/server/fleet/scheduler";
import { instant } from "@/server/store/schema";
import type { Store } from "@/server/store/store";
import { inBatches, Table } from "@/server/store/table";

interface StoredClocks {
  unit: string;
  managementCluster: string;
  /** Absent: the unit has nothing left to remember. */
  memory?: UnitMemory;
}

/** When each fault began, as Refloat saw it. Replicas see the same, so whichever writes last is right. */
class ClockTable extends Table {
  async all(): Promise<StoredClocks[]> {
    const rows = await this.db.selectFrom("clocks").selectAll().execute();
    return rows.map(({ unit, management_cluster: managementCluster, content }) => ({
      unit,
      managementCluster,
      memory: JSON.parse(content) as UnitMemory,
    }));
  }

  /** Replicas that pass their units in one order cannot deadlock. */
  async save(clocks: readonly StoredClocks[]): Promise<void> {
    const gone = clocks.filter(({ memory }) => !memory).map(({ unit }) => unit);
    const rows = clocks.flatMap(({ unit, managementCluster, memory }) =>
      memory ? { unit, management_cluster: managementCluster, content: JSON.stringify(memory) } : [],
    );
    if (gone.length > 0) await this.db.deleteFrom("clocks").where("unit", "in", gone).execute();
    if (rows.length === 0) return;
    await this.db
      .insertInto("clocks")
      .values(rows)
      .onConflict((conflict) =>
        conflict.column("unit").doUpdateSet((row) => ({ content: row.ref("excluded.content") })),
      )
      .execute();
  }

  /** By management cluster, the time up to which the stored clocks are complete. */
  async watchedAt(): Promise<Map<string, number>> {
    const rows = await this.db.selectFrom("watches").selectAll().execute();
    return new Map(rows.map((row) => [row.management_cluster, Date.parse(row.watched_at)]));
  }

  async markWatched(managementCluster: string, now: number): Promise<void> {
    const row = { management_cluster: managementCluster, watched_at: instant(now) };
    await this.db
      .insertInto("watches")
      .values(row)
      .onConflict((conflict) => conflict.column("management_cluster").doUpdateSet(row))
      .execute();
  }
}

const SAVE_INTERVAL = seconds(5);

/** Gives the diagnosis what the last process saw, and stores what this one sees, so that a restart resets no clock. */
class ClockKeeper {
  /** Stored clocks whose unit has not been evaluated yet. */
  private readonly stored = new Map<string, StoredClocks>();
  /** The management cluster of each unit that was evaluated since it was last stored. */
  private readonly evaluated = new Map<string, string>();
  private readonly saved = new Map<string, string>();
  private recorded = new RecordedIds([]);

  constructor(
    private readonly fleet: Fleet,
    private readonly store: Store,
  ) {}

  /** Call it before the fleet starts. */
  async load(): Promise<void> {
    const { fleet, store } = this;
    // Read before the clocks, so that the stored time is never later than the clocks that it describes.
    const watchedAt = await store.table(ClockTable).watchedAt();
    for (const clocks of await store.table(ClockTable).all()) {
      if (!fleet.isLive(clocks.managementCluster)) continue;
      this.stored.set(clocks.unit, clocks);
      this.saved.set(clocks.unit, clocksOf(clocks.memory));
    }
    const open = await store.table(Episodes).stillOpen();
    this.recorded = new RecordedIds(
      open.map(({ managementCluster, finding }) => ({
        managementCluster,
        ...finding,
        object: latestWording(finding).object,
      })),
    );
    fleet.diagnosis.restored = {
      memoryOf: (unit) => this.stored.get(unit)?.memory,
      unitsIn: (name) => [...this.stored.values()].flatMap((it) => (it.managementCluster === name ? it.unit : [])),
      watchedAt: (name) => (fleet.isLive(name) ? watchedAt.get(name) : undefined),
      withRecordedIds: (faults) => this.recorded.apply(faults),
    };
    fleet.diagnosis.onEvaluated = (unit, managementCluster) => {
      this.stored.delete(unit);
      if (fleet.isLive(managementCluster)) this.evaluated.set(unit, managementCluster);
    };
  }

  /** Call it only between two rounds of the diagnosis. */
  async save(now: number): Promise<void> {
    const { fleet, store } = this;
    const watched = fleet.caches
      .filter(
        ({ name, syncStatus }) =>
          fleet.isLive(name) && syncStatus.state === "connected" && fleet.diagnosis.hasDiagnosed(name),
      )
      .map(({ name, syncStatus }) => ({ name, isWhole: isFullyRead(syncStatus) }));
    // A unit that has not been evaluated by now was deleted while Refloat was down.
    for (const { unit, managementCluster } of this.stored.values()) {
      if (!watched.some(({ name, isWhole }) => isWhole && name === managementCluster)) continue;
      this.stored.delete(unit);
      this.evaluated.set(unit, managementCluster);
    }

    for (const { name, isWhole } of watched) if (isWhole) this.recorded.forget(name);

    const changed: StoredClocks[] = [];
    for (const [unit, managementCluster] of this.evaluated) {
      const memory = fleet.diagnosis.memoryOf(unit);
      if (clocksOf(memory) === (this.saved.get(unit) ?? "")) this.evaluated.delete(unit);
      else changed.push({ unit, managementCluster, memory });
    }
    changed.sort((a, b) => compareText(a.unit, b.unit));
    await inBatches(changed, async (batch) => {
      await store.table(ClockTable).save(batch);
      for (const { unit, memory } of batch) {
        if (memory) this.saved.set(unit, clocksOf(memory));
        else this.saved.delete(unit);
      }
    });
    for (const { name } of watched) await store.table(ClockTable).markWatched(name, fleet.diagnosis.timeIn(name, now));
  }
}

/** Returns its own clean-up, which stores the clocks a last time. */
export async function keepClocks({ fleet, store, log }: Context): Promise<() => Promise<void>> {
  const keeper = new ClockKeeper(fleet, store);
  await keeper.load();
  const scheduler = new Scheduler(fleet, log);
  const timing = { every: SAVE_INTERVAL, betweenRounds: true, atStop: true };
  scheduler.repeat("The faults' clocks could not be stored", timing, () => keeper.save(Date.now()));
  return () => scheduler.stop();
}
