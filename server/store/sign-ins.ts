import { instant, type Database } from "./tables";

/** What the identity provider's answer must match. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

export interface SignIn {
  checks: Checks;
  returnTo: string;
}

/** Sign-ins that have gone to the identity provider, and may come back to any replica. */
export class SignIns {
  constructor(private readonly db: Database) {}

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
