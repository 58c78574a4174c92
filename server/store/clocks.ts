import type { UnitMemory } from "@/lib/diagnosis/memory";
import { instant, type Database } from "./tables";

export interface StoredClocks {
  unit: string;
  managementCluster: string;
  /** Absent: the unit has nothing left to remember. */
  memory?: UnitMemory;
}

/** When each fault began, as Refloat saw it. Replicas see the same, so whichever writes last is right. */
export class ClockTable {
  constructor(private readonly db: Database) {}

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
