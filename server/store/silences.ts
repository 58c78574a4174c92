import type { Action } from "@/lib/api/actions";
import type { Silence } from "@/lib/api/silences";
import { auditedChange } from "./audited-change";
import type { Database } from "./tables";

export interface StoredSilence {
  silence: Silence;
  /** It was made on a dump or the demo, and must not silence a live namesake. */
  inMemory: boolean;
}

/** Holds those in force. Each change commits together with its audit record, which is all that outlives a silence. */
export class SilenceTable {
  constructor(private readonly db: Database) {}

  async all(): Promise<StoredSilence[]> {
    const rows = await this.db.selectFrom("silences").select(["content", "in_memory"]).orderBy("id").execute();
    return rows.map((row) => ({ silence: JSON.parse(row.content) as Silence, inMemory: row.in_memory === 1 }));
  }

  /** False if the finding has one already. */
  add({ silence, inMemory }: StoredSilence, record: Action): Promise<boolean> {
    const { id, findingId, managementCluster, namespace } = silence;
    return auditedChange(this.db, record, (db) =>
      db
        .insertInto("silences")
        .values({
          id,
          finding_id: findingId,
          management_cluster: managementCluster,
          namespace,
          in_memory: Number(inMemory),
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
