import type { Finding } from "@/lib/api/findings";
import { inBatches } from "@/server/history/context";
import type { AlertTable } from "@/server/store/alerts";
import type { Change } from "./change";

/** What one receiver was last told is firing. It runs ahead of the database while that is down. */
export class Ledger {
  firing = new Map<string, Finding>();
  private readonly unsaved = new Set<string>();

  constructor(
    private readonly table: AlertTable,
    private readonly receiver: string,
  ) {}

  async load(): Promise<void> {
    this.firing = new Map((await this.table.firing(this.receiver)).map((finding) => [finding.id, finding]));
    this.unsaved.clear();
  }

  note(changes: readonly Change[]): void {
    for (const { status, finding } of changes) {
      if (status === "firing") this.firing.set(finding.id, finding);
      else this.firing.delete(finding.id);
      this.unsaved.add(finding.id);
    }
  }

  /** Never call two at once, or an older state could land last. */
  async save(): Promise<void> {
    await inBatches([...this.unsaved], async (ids) => {
      const states = ids.map((id) => ({ id, finding: this.firing.get(id) }));
      const ended = states.filter(({ finding }) => !finding).map(({ id }) => id);
      await this.table.save(
        this.receiver,
        states.flatMap(({ finding }) => finding ?? []),
      );
      await this.table.remove(this.receiver, ended);
      for (const { id, finding } of states) if (this.firing.get(id) === finding) this.unsaved.delete(id);
    });
  }
}
