import type { Interval } from "@/lib/history/incidents/intervals";
import { instant } from "@/server/store/schema";
import { Table } from "@/server/store/table";

/** A time throughout which one process was reading a management cluster. */
export interface WatchSpan extends Interval {
  id: string;
  managementCluster: string;
}

/** Time in no span was not observed. Each process writes spans of its own, so replicas never contend. */
export class WatchSpans extends Table {
  async save({ id, managementCluster, from, to }: WatchSpan): Promise<void> {
    const place = this.keys.columnsOf(managementCluster);
    await this.db
      .insertInto("watch_spans")
      .values({ id, ...place, started_at: instant(from), ended_at: instant(to) })
      .onConflict((conflict) => conflict.column("id").doUpdateSet({ ended_at: instant(to) }))
      .execute();
  }

  async within({ from, to }: Interval): Promise<WatchSpan[]> {
    const query = this.db.selectFrom("watch_spans").selectAll();
    const rows = await query.where("ended_at", ">=", instant(from)).where("started_at", "<=", instant(to)).execute();
    return rows.filter(this.keys.hasRow).map((row) => ({
      id: row.id,
      managementCluster: row.management_cluster,
      from: Date.parse(row.started_at),
      to: Date.parse(row.ended_at),
    }));
  }
}
