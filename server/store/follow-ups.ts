import type { Action } from "@/lib/api/actions";
import { toAction, toRow, type StoredAction } from "./action-row";
import type { Following } from "./audit-log";
import { instant, type Database } from "./tables";

export interface FollowUp extends Following {
  action: StoredAction;
}

/** The audit records whose outcome is still being watched. Any replica may do that, also after a restart. */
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

  /** By the action's id. */
  async outcomesOf(ids: readonly string[]): Promise<Map<string, Action["outcome"]>> {
    if (ids.length === 0) return new Map();
    const rows = await this.db.selectFrom("actions").select(["id", "outcome"]).where("id", "in", ids).execute();
    return new Map(rows.map(({ id, outcome }) => [id, outcome ?? undefined]));
  }

  /** Gives the new record, or nothing if another replica has changed the outcome first. */
  async update(
    action: StoredAction,
    change: Pick<Action, "outcome" | "outcomeAt" | "progress">,
  ): Promise<Action | undefined> {
    const { id, outcome: from } = action;
    const { outcome, outcome_at, content } = toRow({ ...action, ...change });
    const row = await this.db
      .updateTable("actions")
      .set({ outcome, outcome_at, content })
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
