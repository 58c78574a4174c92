import { DEFAULT_MIGRATION_TABLE, Migrator, sql } from "kysely";
import { MIGRATIONS } from "./migrations";
import type { Database } from "./tables";

async function appliedMigrations(db: Database): Promise<string[]> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  if (!tables.some(({ name }) => name === DEFAULT_MIGRATION_TABLE)) return [];
  const { rows } = await sql<{ name: string }>`select name from ${sql.table(DEFAULT_MIGRATION_TABLE)}`.execute(db);
  return rows.map(({ name }) => name);
}

export async function migrate(db: Database): Promise<void> {
  const unknown = (await appliedMigrations(db)).find((name) => !(name in MIGRATIONS));
  if (unknown) throw new Error(`a newer release of Refloat has changed it (migration ${unknown}), so upgrade Refloat`);
  const provider = { getMigrations: () => Promise.resolve(MIGRATIONS) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error) throw error instanceof Error ? error : new Error("a migration failed", { cause: error });
}
