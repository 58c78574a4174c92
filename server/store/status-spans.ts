import type { HistoryEntry } from "@/lib/status/spans";
import { instant, type Database } from "./tables";

export type StoredSpan = HistoryEntry & { id: string };

/** The status page's history. Each process writes spans of its own, so replicas never contend. */
export class StatusSpans {
  constructor(private readonly db: Database) {}

  async save(spans: readonly StoredSpan[]): Promise<void> {
    if (spans.length === 0) return;
    await this.db
      .insertInto("status_spans")
      .values(
        spans.map(({ id, component, state, from, to }) => ({
          id,
          component,
          state,
          started_at: instant(from),
          ended_at: instant(to),
        })),
      )
      .onConflict((conflict) =>
        conflict.column("id").doUpdateSet((row) => ({ ended_at: row.ref("excluded.ended_at") })),
      )
      .execute();
  }

  /** Drops what ended before this, and gives the rest. */
  async keepSince(time: number): Promise<HistoryEntry[]> {
    await this.db.deleteFrom("status_spans").where("ended_at", "<", instant(time)).execute();
    const rows = await this.db.selectFrom("status_spans").selectAll().execute();
    return rows.map(({ component, state, started_at, ended_at }) => ({
      component,
      state,
      from: Date.parse(started_at),
      to: Date.parse(ended_at),
    }));
  }
}
