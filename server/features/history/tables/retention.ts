import { setImmediate as otherWork } from "node:timers/promises";
import { sql } from "kysely";
import { instant } from "@/server/store/schema";
import { BATCH, Table } from "@/server/store/table";

const ABOUT_SOURCES = ["observations", "episodes", "watch_spans", "upgrades"] as const;

/** Deletes history. */
export class Retention extends Table {
  /** A dump or the demo starts afresh each time, and so does its history. */
  async forgetInMemory(): Promise<void> {
    for (const name of this.keys.inMemory)
      for (const table of ABOUT_SOURCES)
        await this.db
          .deleteFrom(table)
          .where((where) => where.and(this.keys.columnsOf(name)))
          .execute();
  }

  /** An open episode stays, however old. An incident goes with its last episode, and its notes with it. */
  async prune(before: number): Promise<void> {
    const time = instant(before);
    await this.deleteInBatches("observations", "at", time);
    await this.deleteInBatches("episodes", "closed_at", time);
    const episode = sql`select 1 from episodes where episodes.incident_id = incidents.id`;
    await this.db
      .deleteFrom("incidents")
      .where(sql<boolean>`not exists (${episode})`)
      .execute();
    const incident = sql`select 1 from incidents where incidents.id = incident_updates.incident_id`;
    await this.db
      .deleteFrom("incident_updates")
      .where(sql<boolean>`not exists (${incident})`)
      .execute();
    await this.db.deleteFrom("watch_spans").where("ended_at", "<", time).execute();
    // A span that reaches further back is cut, because the incidents of that time are gone.
    await this.db.updateTable("watch_spans").set({ started_at: time }).where("started_at", "<", time).execute();
  }

  private async deleteInBatches(table: "observations" | "episodes", column: "at" | "closed_at", before: string) {
    const old = this.db.selectFrom(table).select("id").where(column, "<", before).limit(BATCH);
    const deletion = this.db.deleteFrom(table).where("id", "in", old);
    while (Number((await deletion.executeTakeFirstOrThrow()).numDeletedRows) === BATCH) await otherWork();
  }
}
