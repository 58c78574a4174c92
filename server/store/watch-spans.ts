import type { Interval } from "@/lib/incidents/intervals";
import { instant, type Database } from "./tables";

/** A time throughout which one process was reading a management cluster. */
export interface WatchSpan extends Interval {
  id: string;
  managementCluster: string;
  inMemory: boolean;
}

/** Time in no span was not observed. Each process writes spans of its own, so replicas never contend. */
export class WatchSpans {
  constructor(private readonly db: Database) {}

  async save({ id, managementCluster, inMemory, from, to }: WatchSpan): Promise<void> {
    const place = { management_cluster: managementCluster, in_memory: Number(inMemory) };
    await this.db
      .insertInto("watch_spans")
      .values({ id, ...place, started_at: instant(from), ended_at: instant(to) })
      .onConflict((conflict) => conflict.column("id").doUpdateSet({ ended_at: instant(to) }))
      .execute();
  }

  async within({ from, to }: Interval): Promise<WatchSpan[]> {
    const query = this.db.selectFrom("watch_spans").selectAll();
    const rows = await query.where("ended_at", ">=", instant(from)).where("started_at", "<=", instant(to)).execute();
    return rows.map((row) => ({
      id: row.id,
      managementCluster: row.management_cluster,
      inMemory: row.in_memory === 1,
      from: Date.parse(row.started_at),
      to: Date.parse(row.ended_at),
    }));
  }

  /** A span that reaches further back is cut, because the incidents of that time are gone. */
  async prune(before: number): Promise<void> {
    const time = instant(before);
    await this.db.deleteFrom("watch_spans").where("ended_at", "<", time).execute();
    await this.db.updateTable("watch_spans").set({ started_at: time }).where("started_at", "<", time).execute();
  }

  async forgetInMemory(managementCluster: string): Promise<void> {
    await this.db
      .deleteFrom("watch_spans")
      .where((where) => where.and({ management_cluster: managementCluster, in_memory: 1 }))
      .execute();
  }
}
