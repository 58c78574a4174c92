import type { Action } from "@/lib/api/actions";
import type { ActionOutcome } from "@/lib/api/vocabulary";
import { toAction } from "./action-row";
import type { Following } from "./audit-log";
import { instant, type Database } from "./tables";

export interface FollowUp extends Following {
  action: Action;
}

/** The audit records whose findings are still being watched. Any replica may do that, also after a restart. */
export class FollowUps {
  constructor(private readonly db: Database) {}

  async open(): Promise<FollowUp[]> {
    const rows = await this.db.selectFrom("actions").selectAll().where("follow_until", ">", instant(0)).execute();
    return rows.map((row) => ({
      action: toAction(row),
      findingIds: JSON.parse(row.finding_ids ?? "[]") as string[],
      until: Date.parse(row.follow_until ?? ""),
    }));
  }

  /** Gives the new record, or nothing if another replica has changed the outcome first. */
  async conclude({ id, outcome: from }: Action, outcome: ActionOutcome, now: number): Promise<Action | undefined> {
    const row = await this.db
      .updateTable("actions")
      .set({ outcome, outcome_at: instant(now) })
      .where("id", "=", id)
      .where("outcome", "=", from ?? "watching")
      .returningAll()
      .executeTakeFirst();
    return row && toAction(row);
  }

  async close({ id }: Action): Promise<void> {
    await this.db.updateTable("actions").set({ follow_until: null }).where("id", "=", id).execute();
  }
}
