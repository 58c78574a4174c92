import type { Finding } from "@/lib/api/findings";
import type { Database } from "./tables";

/** What each receiver was last told is firing. */
export class AlertTable {
  constructor(private readonly db: Database) {}

  async firing(receiver: string): Promise<Finding[]> {
    const rows = await this.db.selectFrom("alerts").select("content").where("receiver", "=", receiver).execute();
    return rows.map(({ content }) => JSON.parse(content) as Finding);
  }

  async save(receiver: string, findings: readonly Finding[]): Promise<void> {
    if (findings.length === 0) return;
    await this.db
      .insertInto("alerts")
      .values(findings.map((finding) => ({ receiver, finding_id: finding.id, content: JSON.stringify(finding) })))
      .onConflict((conflict) =>
        conflict.columns(["receiver", "finding_id"]).doUpdateSet((row) => ({ content: row.ref("excluded.content") })),
      )
      .execute();
  }

  async remove(receiver: string, findingIds: readonly string[]): Promise<void> {
    if (findingIds.length === 0) return;
    await this.db.deleteFrom("alerts").where("receiver", "=", receiver).where("finding_id", "in", findingIds).execute();
  }
}
