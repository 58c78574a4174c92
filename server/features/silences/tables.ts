import type { Action } from "@/lib/api/actions";
import type { MaintenanceWindow, Silence } from "@/lib/api/silences";
import { auditedChange } from "@/server/audit/record";
import { Table } from "@/server/store/table";

/** Holds those in force. Each change commits together with its audit record, which is all that outlives a silence. */
export class SilenceTable extends Table {
  async all(): Promise<Silence[]> {
    const rows = await this.db.selectFrom("silences").selectAll().orderBy("id").execute();
    return rows.filter(this.keys.hasRow).map(({ content }) => JSON.parse(content) as Silence);
  }

  /** False if the finding has one already. */
  add(silence: Silence, record: Action): Promise<boolean> {
    const { id, findingId, managementCluster, namespace } = silence;
    return auditedChange(this.db, record, (db) =>
      db
        .insertInto("silences")
        .values({
          id,
          finding_id: findingId,
          ...this.keys.columnsOf(managementCluster),
          namespace,
          content: JSON.stringify(silence),
        })
        .onConflict((conflict) => conflict.doNothing())
        .returning("id")
        .executeTakeFirst(),
    );
  }

  /** False if it has ended already, perhaps on another replica. */
  end(id: string, record: Action): Promise<boolean> {
    return auditedChange(this.db, record, (db) =>
      db.deleteFrom("silences").where("id", "=", id).returning("id").executeTakeFirst(),
    );
  }
}

export interface StoredWindow {
  window: MaintenanceWindow;
  /** The window's management clusters that were a dump or the demo. The window must not silence a live namesake. */
  inMemory: string[];
}

/** Holds the windows that have not ended. Each change commits together with its audit records. */
export class MaintenanceTable extends Table {
  async all(): Promise<StoredWindow[]> {
    const rows = await this.db.selectFrom("maintenance_windows").select("content").orderBy("id").execute();
    return rows.map(({ content }) => JSON.parse(content) as StoredWindow);
  }

  async add(stored: StoredWindow, records: readonly Action[]): Promise<void> {
    const row = { id: stored.window.id, content: JSON.stringify(stored) };
    await auditedChange(this.db, records, (db) => db.insertInto("maintenance_windows").values(row).execute());
  }

  /** False if it has ended already, perhaps on another replica. */
  end(id: string, records: readonly Action[]): Promise<boolean> {
    return auditedChange(this.db, records, (db) =>
      db.deleteFrom("maintenance_windows").where("id", "=", id).returning("id").executeTakeFirst(),
    );
  }
}
