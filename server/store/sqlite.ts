import { closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { Kysely, SqliteDialect } from "kysely";
import { migrate } from "./migrate";
import type { Database, Tables } from "./tables";

const FILE = "refloat.db";

function createPrivateFile(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, FILE);
  closeSync(openSync(file, "a", 0o600));
  return file;
}

/** Without a folder, the database lives in memory. */
export async function openSqlite(folder: string | undefined): Promise<Database> {
  let database: Sqlite.Database | undefined;
  try {
    database = new Sqlite(folder === undefined ? ":memory:" : createPrivateFile(folder));
    database.pragma("journal_mode = WAL");
    // The record of an intent must survive a power cut, because the write that follows it does.
    database.pragma("synchronous = FULL");
    database.pragma("fullfsync = ON");
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
    // Kysely migrates SQLite outside a transaction, so a crash or a second process could leave half a schema.
    database.exec("begin immediate");
    await migrate(db);
    database.exec("commit");
    return db;
  } catch (error) {
    database?.close();
    const cause = error instanceof Error ? error.message : String(error);
    if (folder === undefined) throw new Error(`Cannot open a database: ${cause}`, { cause: error });
    throw new Error(`Cannot use the database ${join(folder, FILE)}: ${cause}. --data-dir chooses another folder.`, {
      cause: error,
    });
  }
}
