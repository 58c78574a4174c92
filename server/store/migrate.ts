import { isDeepStrictEqual } from "node:util";
import { DEFAULT_MIGRATION_TABLE, Migrator, sql, type Migration } from "kysely";
import { remedies } from "./migrations/001-remedies";
import { history } from "./migrations/002-history";
import { signIn } from "./migrations/003-sign-in";
import { status } from "./migrations/004-status";
import { alerts } from "./migrations/005-alerts";
import { clocks } from "./migrations/006-clocks";
import { historyCap } from "./migrations/007-history-cap";
import { incidents } from "./migrations/008-incidents";
import { maintenance } from "./migrations/009-maintenance";
import { upgrades } from "./migrations/010-upgrades";
import { tokens } from "./migrations/011-tokens";
import { adoptEpisodes } from "./migrations/012-adopt-episodes";
import { historyIndexes } from "./migrations/013-history-indexes";
import { replies } from "./migrations/014-replies";
import { historyCounts } from "./migrations/015-history-counts";
import type { Database } from "./schema";

/** Run in the order of their names. One that has been released never changes. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-remedies": remedies,
  "002-history": history,
  "003-sign-in": signIn,
  "004-status": status,
  "005-alerts": alerts,
  "006-clocks": clocks,
  "007-history-cap": historyCap,
  "008-incidents": incidents,
  "009-maintenance": maintenance,
  "010-upgrades": upgrades,
  "011-tokens": tokens,
  "012-adopt-episodes": adoptEpisodes,
  "013-history-indexes": historyIndexes,
  "014-replies": replies,
  "015-history-counts": historyCounts,
};

async function appliedMigrations(db: Database, schema?: string): Promise<string[]> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  if (!tables.some((table) => table.name === DEFAULT_MIGRATION_TABLE && table.schema === schema)) return [];
  const { rows } = await sql<{ name: string }>`select name from ${sql.table(DEFAULT_MIGRATION_TABLE)}`.execute(db);
  return rows.map(({ name }) => name);
}

export async function isUpToDate(db: Database): Promise<boolean> {
  return isDeepStrictEqual((await appliedMigrations(db)).sort(), Object.keys(MIGRATIONS));
}

/** Without a schema, Kysely would take another application's migrations, in any schema, for ours. */
export async function migrate(db: Database, schema?: string): Promise<void> {
  const unknown = (await appliedMigrations(db, schema)).find((name) => !(name in MIGRATIONS));
  if (unknown) throw new Error(`a newer release of Refloat has changed it (migration ${unknown}), so upgrade Refloat`);
  const provider = { getMigrations: () => Promise.resolve(MIGRATIONS) };
  const { error } = await new Migrator({ db, provider, migrationTableSchema: schema }).migrateToLatest();
  if (error) throw error instanceof Error ? error : new Error("a migration failed", { cause: error });
}
