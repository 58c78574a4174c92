import { isDeepStrictEqual } from "node:util";
import { DEFAULT_MIGRATION_TABLE, Migrator, sql } from "kysely";
import { MIGRATIONS } from "./migrations";
import type { Database } from "./tables";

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
