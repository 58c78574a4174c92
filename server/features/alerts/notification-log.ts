import type { Finding } from "@/lib/api/findings";
import { SerialQueue } from "@/server/fleet/scheduler";
import { inBatches, Table } from "@/server/store/table";
import type { AlertChange, ToldAlert } from "./alert";

/** What each receiver was last told is firing. */
export class AlertTable extends Table {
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

/** The alerts that one receiver was last sent as firing. It works from memory while the database is down. */
export class NotificationLog {
  firing = new Map<string, ToldAlert>();
  private readonly unsaved = new Set<string>();
  private readonly queue = new SerialQueue();

  constructor(
    private readonly table: AlertTable,
    private readonly receiver: string,
  ) {}

  note(changes: readonly AlertChange[]): void {
    for (const { status, finding } of changes) {
      if (status === "firing") this.firing.set(finding.id, finding);
      else this.firing.delete(finding.id);
      this.unsaved.add(finding.id);
    }
  }

  /** The receiver may or may not have taken these. Whatever is true of them next must be sent, be it their end. */
  noteUnconfirmed(changes: readonly AlertChange[]): void {
    for (const { finding, told = finding } of changes) {
      this.firing.set(finding.id, { ...told, isUnconfirmed: true });
      this.unsaved.add(finding.id);
    }
  }

  /** Takes in what other replicas have sent, and keeps what this one has not saved yet. */
  load(): Promise<void> {
    return this.queue.take(async () => {
      const stored = await this.table.firing(this.receiver);
      const theirs = stored.filter(({ id }) => !this.unsaved.has(id));
      const ours = [...this.unsaved].flatMap((id) => this.firing.get(id) ?? []);
      this.firing = new Map([...theirs, ...ours].map((finding) => [finding.id, finding]));
    });
  }

  save(): Promise<void> {
    return this.queue.take(() =>
      inBatches([...this.unsaved], async (ids) => {
        const states = ids.map((id) => ({ id, finding: this.firing.get(id) }));
        const firing = states.flatMap(({ finding }) => finding ?? []);
        const ended = states.filter(({ finding }) => !finding).map(({ id }) => id);
        await this.table.save(this.receiver, firing);
        await this.table.remove(this.receiver, ended);
        for (const { id, finding } of states) if (this.firing.get(id) === finding) this.unsaved.delete(id);
      }),
    );
  }
}
