import type { Action } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import type { PlanMentions } from "@/lib/remedies/plan";
import { days } from "@/lib/kube/time";
import { instant, type Database } from "./tables";

/** Long enough to tell a late click that its plan expired, and to record what it was for. */
const KEPT_AFTER_EXPIRY = days(1);

/** A plan as its caller saw it. */
export interface IssuedPlan {
  id: string;
  actor: string;
  /** By its management cluster's clock, which for a dump is not the wall clock. */
  plannedAt: number;
  expiresAt: number;
  plan: Plan;
  /** Absent in a plan that an older release stored. */
  mentions?: PlanMentions;
  /** Those that offered the remedy. Absent in a plan that an older release stored. */
  findings?: Action["findings"];
  effect: string;
  cluster?: string;
}

export class Plans {
  constructor(private readonly db: Database) {}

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

  /** True for exactly one caller. */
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
