import type { Action } from "@/lib/api/actions";
import type { MaintenanceWindow } from "@/lib/api/maintenance";
import { AuditLog } from "./audit-log";
import type { Database } from "./tables";

export interface StoredWindow {
  window: MaintenanceWindow;
  /** Those of its management clusters that were a dump or the demo. It must not silence a live namesake. */
  inMemory: string[];
}

/** Holds the windows that have not ended. Each change commits together with its audit records. */
export class MaintenanceTable {
  constructor(private readonly db: Database) {}

  async all(): Promise<StoredWindow[]> {
    const rows = await this.db.selectFrom("maintenance_windows").select("content").orderBy("id").execute();
    return rows.map(({ content }) => JSON.parse(content) as StoredWindow);
  }

  add(stored: StoredWindow, records: readonly Action[]): Promise<void> {
    return this.db.transaction().execute(async (transaction) => {
      const row = { id: stored.window.id, content: JSON.stringify(stored) };
      await transaction.insertInto("maintenance_windows").values(row).execute();
      for (const record of records) await new AuditLog(transaction).add(record);
    });
  }

  /** False if it has ended already, perhaps on another replica. */
  end(id: string, records: readonly Action[]): Promise<boolean> {
    return this.db.transaction().execute(async (transaction) => {
      const deleted = await transaction
        .deleteFrom("maintenance_windows")
        .where("id", "=", id)
        .returning("id")
        .execute();
      if (deleted.length === 0) return false;
      for (const record of records) await new AuditLog(transaction).add(record);
      return true;
    });
  }
}
