import { instant } from "@/server/store/schema";
import { Table } from "@/server/store/table";

export interface Person {
  subject: string;
  name: string;
  groups: string[];
  groupsWithheld: boolean;
}

export interface Session {
  /** A hash of the cookie. */
  id: string;
  person: Person;
  sealedRefreshToken?: string;
  expiresAt: number;
  refreshAt: number;
  /** When the identity provider last vouched for the person. A session from an older release may lack it. */
  confirmedAt?: number;
  /** Since when the identity provider has not answered for it. */
  failingSince?: number;
}

const toRow = ({ id, expiresAt, refreshAt, ...content }: Session) => ({
  id,
  expires_at: instant(expiresAt),
  refresh_at: instant(refreshAt),
  content: JSON.stringify(content),
});

export class SessionTable extends Table {
  async add(session: Session, now: number): Promise<void> {
    await this.db.deleteFrom("sessions").where("expires_at", "<", instant(now)).execute();
    await this.db.insertInto("sessions").values(toRow(session)).execute();
  }

  async find(id: string, now: number): Promise<Session | undefined> {
    const row = await this.db
      .selectFrom("sessions")
      .selectAll()
      .where("id", "=", id)
      .where("expires_at", ">", instant(now))
      .executeTakeFirst();
    if (!row) return undefined;
    const content = JSON.parse(row.content) as Omit<Session, "id" | "expiresAt" | "refreshAt">;
    return { ...content, id, expiresAt: Date.parse(row.expires_at), refreshAt: Date.parse(row.refresh_at) };
  }

  /** True for exactly one of those who read the session in this state. */
  async claimRefresh({ id, refreshAt }: Session, until: number): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("sessions")
      .set({ refresh_at: instant(until) })
      .where("id", "=", id)
      .where("refresh_at", "=", instant(refreshAt))
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  /** Stores a session's new state, and never brings back one that has ended meanwhile. */
  async update(session: Session): Promise<void> {
    await this.db.updateTable("sessions").set(toRow(session)).where("id", "=", session.id).execute();
  }

  async remove(id: string): Promise<void> {
    await this.db.deleteFrom("sessions").where("id", "=", id).execute();
  }
}

/** What the identity provider's answer must match. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

interface SignIn {
  checks: Checks;
  returnTo: string;
}

/** Sign-ins that have gone to the identity provider, and may come back to any replica. */
export class SignIns extends Table {
  async add(id: string, signIn: SignIn, now: number, lifetime: number): Promise<void> {
    await this.db.deleteFrom("sign_ins").where("expires_at", "<", instant(now)).execute();
    await this.db
      .insertInto("sign_ins")
      .values({ id, expires_at: instant(now + lifetime), content: JSON.stringify(signIn) })
      .execute();
  }

  /** Gives it to exactly one caller. */
  async take(id: string, now: number): Promise<SignIn | undefined> {
    const row = await this.db
      .deleteFrom("sign_ins")
      .where("id", "=", id)
      .where("expires_at", ">", instant(now))
      .returning("content")
      .executeTakeFirst();
    return row && (JSON.parse(row.content) as SignIn);
  }
}
