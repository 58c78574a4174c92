import type { Action } from "@/lib/api/actions";
import type { MaintenanceWindow } from "@/lib/api/maintenance";
import { auditedChange } from "./audited-change";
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
