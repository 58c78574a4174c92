import { setImmediate as otherWork } from "node:timers/promises";
import type { SelectQueryBuilder } from "kysely";
import { instant, type Database, type Tables } from "@/server/store/schema";
import { BATCH, Table } from "@/server/store/table";
import { changeIncidents, IncidentIndex } from "./incident-index";
import { Places } from "./places";

const ABOUT_SOURCES = ["observations", "watch_spans", "upgrades"] as const;

/** Deletes history. */
export class Retention extends Table {
  /** A dump or the demo starts afresh each time, and so does its history. */
  async forgetInMemory(): Promise<void> {
    for (const name of this.keys.inMemory) {
      const key = this.keys.columnsOf(name);
      await this.deleteEpisodes(this.db.selectFrom("episodes").where((where) => where.and(key)));
      for (const table of ABOUT_SOURCES)
        await this.db
          .deleteFrom(table)
          .where((where) => where.and(key))
          .execute();
    }
  }

  /** An open episode stays, however old. An incident goes with its last episode, and its notes with it. */
  async prune(before: number): Promise<void> {
    const time = instant(before);
    const old = this.db.selectFrom("observations").select("id").where("at", "<", time).limit(BATCH);
    const deletion = this.db.deleteFrom("observations").where("id", "in", old);
    while (Number((await deletion.executeTakeFirstOrThrow()).numDeletedRows) === BATCH) await otherWork();
    await this.db.deleteFrom("change_counts").where("day", "<", time.slice(0, 10)).where("total", "=", 0).execute();
    await this.deleteEpisodes(this.db.selectFrom("episodes").where("closed_at", "<", time));
    await changeIncidents(this.db, async (transaction) => {
      await new Places(transaction, this.keys).dropUnused();
      await transaction.deleteFrom("incident_counts").where("total", "=", 0).execute();
    });
    await this.db.deleteFrom("watch_spans").where("ended_at", "<", time).execute();
    // A span that reaches further back is cut, because the incidents of that time are gone.
    await this.db.updateTable("watch_spans").set({ started_at: time }).where("started_at", "<", time).execute();
  }

  private async deleteEpisodes(episodes: SelectQueryBuilder<Tables, "episodes", object>): Promise<void> {
    const deleteBatch = async (transaction: Database) => {
      const deletion = transaction.deleteFrom("episodes").where("id", "in", episodes.select("id").limit(BATCH));
      const incidentIds = (await deletion.returning("incident_id").execute()).map(({ incident_id }) => incident_id);
      await new IncidentIndex(transaction, this.keys).update(incidentIds);
      return incidentIds.length;
    };
    while ((await changeIncidents(this.db, deleteBatch)) === BATCH) await otherWork();
  }
}
