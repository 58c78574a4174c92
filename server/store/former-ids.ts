import type { FormerId } from "@/lib/diagnosis/former-ids";
import type { Database } from "./tables";

/** The finding ids that were in use when the database left release 0.1. */
export class FormerIdTable {
  constructor(private readonly db: Database) {}

  /** Silenced ones first: where several former findings are now one, it keeps the silence. */
  async all(): Promise<FormerId[]> {
    const rows = await this.db
      .selectFrom("former_ids")
      .selectAll()
      .orderBy("is_silenced", "desc")
      .orderBy("former_id")
      .execute();
    return rows.map((row) => ({ formerId: row.former_id, replaces: row.replaces ?? undefined }));
  }

  /** The first replica to claim one wins. */
  async claim({ formerId, replaces }: Required<FormerId>): Promise<void> {
    await this.db
      .updateTable("former_ids")
      .set({ replaces })
      .where("former_id", "=", formerId)
      .where("replaces", "is", null)
      .execute();
  }
}
