import { SerialQueue } from "@/server/fleet/background";
import type { AlertTable } from "@/server/store/alerts";
import { inBatches } from "@/server/store/batches";
import type { Alert } from "./alert";
import type { AlertChange } from "./change";

/** The alerts that one receiver was last sent as firing. It works from memory while the database is down. */
export class NotificationLog {
  firing = new Map<string, Alert>();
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
