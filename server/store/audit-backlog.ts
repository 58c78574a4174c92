import type { Action } from "@/lib/api/actions";
import type { AuditLog, Following } from "./audit-log";

/** Beyond these, a refusal is only in the structured log. Nothing else can pile up: a write needs the database. */
const MOST_REFUSALS = 1000;

/** Finished records that the database did not take. They wait in memory for it to come back. */
export class AuditBacklog {
  private readonly waiting = new Set<{ action: Action; following?: Following }>();

  constructor(private readonly audit: AuditLog) {}

  keep(action: Action, following?: Following): void {
    if (action.result !== "refused" || this.waiting.size < MOST_REFUSALS) this.waiting.add({ action, following });
  }

  async flush(): Promise<void> {
    for (const entry of this.waiting) {
      await this.audit.finish(entry.action, entry.following);
      this.waiting.delete(entry);
    }
  }
}
