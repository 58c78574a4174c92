import { instant, type Database } from "./tables";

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
  /** Since when the identity provider has not answered for it. */
  failingSince?: number;
}

const toRow = ({ id, expiresAt, refreshAt, ...content }: Session) => ({
  id,
  expires_at: instant(expiresAt),
  refresh_at: instant(refreshAt),
  content: JSON.stringify(content),
});

export class SessionTable {
  constructor(private readonly db: Database) {}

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

  /** Never brings back one that has ended meanwhile. */
  async update(session: Session): Promise<void> {
    await this.db.updateTable("sessions").set(toRow(session)).where("id", "=", session.id).execute();
  }

  async remove(id: string): Promise<void> {
    await this.db.deleteFrom("sessions").where("id", "=", id).execute();
  }
}
