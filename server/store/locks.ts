import { randomUUID } from "node:crypto";
import { instant, type Database } from "./schema";

export interface Lock {
  name: string;
  /** Different for each taking. */
  holder: string;
  actor: string;
}

/** A lock expires, because its holder may be killed. */
export class Locks {
  constructor(private readonly db: Database) {}

  async take(lock: Lock, now: number, until: number): Promise<boolean> {
    const row = { ...lock, expires_at: instant(until) };
    const taken = await this.db
      .insertInto("locks")
      .values(row)
      .onConflict((conflict) => conflict.column("name").doUpdateSet(row).where("locks.expires_at", "<=", instant(now)))
      .returning("holder")
      .executeTakeFirst();
    return taken !== undefined;
  }

  /** Writes the lock's row, whoever had it. In a transaction, others who do the same wait for its end. */
  async overwrite(name: string): Promise<void> {
    // SQLite skips a write that changes nothing, so the holder is new each time.
    const row = { name, holder: randomUUID(), actor: "Refloat", expires_at: instant(0) };
    await this.db
      .insertInto("locks")
      .values(row)
      .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
      .execute();
  }

  /** False if anyone else has taken it since. */
  async extend({ name, holder }: Lock, until: number): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable("locks")
      .set({ expires_at: instant(until) })
      .where("name", "=", name)
      .where("holder", "=", holder)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  async release({ name, holder }: Lock): Promise<void> {
    await this.db.deleteFrom("locks").where("name", "=", name).where("holder", "=", holder).execute();
  }

  async find(name: string): Promise<{ actor: string; expiresAt: number } | undefined> {
    const row = await this.db.selectFrom("locks").selectAll().where("name", "=", name).executeTakeFirst();
    return row && { actor: row.actor, expiresAt: Date.parse(row.expires_at) };
  }
}
