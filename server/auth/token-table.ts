import type { Action } from "@/lib/api/actions";
import type { Right } from "@/lib/api/identity";
import { auditedChange } from "@/server/audit/record";
import { instant, type Tables } from "@/server/store/schema";
import { Table } from "@/server/store/table";

export interface StoredToken {
  id: string;
  name: string;
  owner: string;
  right: Right;
  createdAt: number;
  expiresAt: number;
  lastUsedAt?: number;
  /** The owner's groups, as the identity provider or the proxy last gave them. */
  ownerGroups: string[];
  /** When the owner was last confirmed. Absent if the identity provider has refused them since. */
  ownerSeenAt?: number;
}

type Content = Pick<StoredToken, "right" | "createdAt">;

const toToken = ({ id, name, owner, ...row }: Tables["tokens"]): StoredToken => ({
  id,
  name,
  owner,
  ...(JSON.parse(row.content) as Content),
  expiresAt: Date.parse(row.expires_at),
  lastUsedAt: row.last_used_at ? Date.parse(row.last_used_at) : undefined,
  ownerGroups: JSON.parse(row.owner_groups) as string[],
  ownerSeenAt: row.owner_seen_at ? Date.parse(row.owner_seen_at) : undefined,
});

/** Only a hash of each token's secret is stored. */
export class TokenTable extends Table {
  /** Stores a token. False if its owner has one of that name already. */
  add(token: StoredToken, digest: string, record: Action): Promise<boolean> {
    const { id, name, owner, right, createdAt, expiresAt, ownerGroups, ownerSeenAt } = token;
    const row = {
      id,
      name,
      owner,
      digest,
      expires_at: instant(expiresAt),
      owner_groups: JSON.stringify(ownerGroups),
      owner_seen_at: ownerSeenAt === undefined ? null : instant(ownerSeenAt),
      content: JSON.stringify({ right, createdAt } satisfies Content),
    };
    return auditedChange(this.db, record, (db) =>
      db
        .insertInto("tokens")
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .returning("id")
        .executeTakeFirst(),
    );
  }

  /** Deletes a token. False if it is gone already. */
  remove(id: string, record: Action): Promise<boolean> {
    return auditedChange(this.db, record, (db) =>
      db.deleteFrom("tokens").where("id", "=", id).returning("id").executeTakeFirst(),
    );
  }

  async find(digest: string): Promise<StoredToken | undefined> {
    const row = await this.db.selectFrom("tokens").selectAll().where("digest", "=", digest).executeTakeFirst();
    return row && toToken(row);
  }

  /** The tokens of one owner, or everyone's if none is given. */
  async list(owner?: string): Promise<StoredToken[]> {
    const all = this.db.selectFrom("tokens").selectAll().orderBy("owner").orderBy("name");
    return (await (owner === undefined ? all : all.where("owner", "=", owner)).execute()).map(toToken);
  }

  async markUsed(id: string, now: number): Promise<void> {
    await this.db
      .updateTable("tokens")
      .set({ last_used_at: instant(now) })
      .where("id", "=", id)
      .execute();
  }

  /** An older session, as in a second browser, brings back no group that a newer one has lost. */
  async confirmOwner(owner: string, groups: readonly string[], at: number): Promise<void> {
    await this.db
      .updateTable("tokens")
      .set({ owner_groups: JSON.stringify(groups), owner_seen_at: instant(at) })
      .where("owner", "=", owner)
      .where((row) => row.or([row("owner_seen_at", "is", null), row("owner_seen_at", "<=", instant(at))]))
      .execute();
  }

  async suspendOwner(owner: string): Promise<void> {
    await this.db.updateTable("tokens").set({ owner_seen_at: null }).where("owner", "=", owner).execute();
  }

  async pruneExpired(before: number): Promise<void> {
    await this.db.deleteFrom("tokens").where("expires_at", "<", instant(before)).execute();
  }
}
