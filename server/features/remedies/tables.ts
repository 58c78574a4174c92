import type { Action } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import { days } from "@/lib/kube/time";
import type { PlanMentions } from "@/lib/remedies/plan";
import { AuditLog, type Following } from "@/server/audit/audit-log";
import { toAction, toRow, type StoredAction } from "@/server/audit/record";
import { instant } from "@/server/store/schema";
import { Table } from "@/server/store/table";

/** A plan is kept long enough to tell a late click that its plan expired, and to record what it was for. */
const KEPT_AFTER_EXPIRY = days(1);

/** A plan as its caller saw it. */
export interface IssuedPlan {
  id: string;
  actor: string;
  /** When the plan was made, by its management cluster's clock, which for a dump is not the wall clock. */
  plannedAt: number;
  expiresAt: number;
  plan: Plan;
  /** Absent in a plan that an older release stored. */
  mentions?: PlanMentions;
  /** The findings that offered the remedy. Absent in a plan that an older release stored. */
  findings?: Action["findings"];
  effect: string;
  cluster?: string;
}

export class Plans extends Table {
  async add(issued: IssuedPlan, now: number): Promise<void> {
    const { id, actor, expiresAt } = issued;
    await this.db
      .deleteFrom("plans")
      .where("expires_at", "<", instant(now - KEPT_AFTER_EXPIRY))
      .execute();
    await this.db
      .insertInto("plans")
      .values({ id, actor, expires_at: instant(expiresAt), content: JSON.stringify(issued) })
      .execute();
  }

  async find(id: string): Promise<IssuedPlan | undefined> {
    const row = await this.db.selectFrom("plans").select("content").where("id", "=", id).executeTakeFirst();
    return row && (JSON.parse(row.content) as IssuedPlan);
  }

  async isUsed(id: string): Promise<boolean> {
    const row = await this.db.selectFrom("plans").select("used_at").where("id", "=", id).executeTakeFirst();
    return row?.used_at !== null;
  }

  /** Marks a plan as used. True for exactly one caller. */
  async useUp(id: string, now: number): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("plans")
      .set({ used_at: instant(now) })
      .where("id", "=", id)
      .where("used_at", "is", null)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }
}

export interface FollowUp extends Following {
  action: StoredAction;
}

/** The audit records whose outcome is still being watched. Any replica may do that, also after a restart. */
export class FollowUps extends Table {
  async open(): Promise<FollowUp[]> {
    const rows = await this.db.selectFrom("actions").selectAll().where("follow_until", ">", instant(0)).execute();
    return rows.map((row) => ({
      action: toAction(row),
      findingIds: JSON.parse(row.finding_ids ?? "[]") as string[],
      until: Date.parse(row.follow_until ?? ""),
    }));
  }

  /** The outcome of each of these actions, by id. */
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

/** Beyond these, a refusal is only in the structured log. Nothing else can pile up: a write needs the database. */
const MOST_REFUSALS = 1000;

/** Finished records that the database did not take. They wait in memory for it to come back. */
export class AuditBacklog extends Table {
  private readonly waiting = new Set<{ action: Action; following?: Following }>();

  keep(action: Action, following?: Following): void {
    if (action.result !== "refused" || this.waiting.size < MOST_REFUSALS) this.waiting.add({ action, following });
  }

  async flush(): Promise<void> {
    for (const entry of this.waiting) {
      await new AuditLog(this.db, this.keys).finish(entry.action, entry.following);
      this.waiting.delete(entry);
    }
  }
}
