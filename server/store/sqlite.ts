import { closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import {
  Kysely,
  sql,
  SqliteAdapter,
  SqliteDialect,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type Dialect,
} from "kysely";
import Sqlite from "libsql";
import { textAt } from "@/lib/kube/fields";
import { seconds } from "@/lib/kube/time";
import { isUpToDate, migrate } from "./migrate";
import { causeOf, type ReportOutage } from "./outage";
import type { Connections } from "./reading";
import { SqliteWorkerDriver } from "./sqlite-driver";
import type { Database, Tables } from "./schema";

const FILE = "refloat.db";
const SENDER_FILE = "alerts.lock";
/** For a predecessor that is still stopping. */
const SENDER_WAIT = seconds(2);

function createPrivateFile(folder: string, name: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, name);
  closeSync(openSync(file, "a", 0o600));
  return file;
}

const unusable = (file: string, error: unknown): Error =>
  new Error(`Cannot use the database ${file}: ${causeOf(error)}. --data-dir chooses another folder.`, { cause: error });

/** Reads take turns with the writes. */
const oneConnection = (db: Database, dialect: Dialect): Connections => ({
  db,
  dialect,
  read: (query) => db.executeQuery(query),
  close: () => db.destroy(),
});

/** Memory has no lock or disk to wait for, so it needs no thread. */
export async function openSqliteInMemory(): Promise<Connections> {
  const dialect = new SqliteDialect({ database: new Sqlite(":memory:") });
  const db = new Kysely<Tables>({ dialect });
  await migrate(db);
  return oneConnection(db, dialect);
}

/** The reader's thread starts with the first read. */
function withReader(writer: Connections, file: string, outage: ReportOutage): Connections {
  let reader: SqliteWorkerDriver | undefined;
  return {
    ...writer,
    read: (query, signal) => (reader ??= new SqliteWorkerDriver("#sqlite-reader", file, outage)).read(query, signal),
    async close() {
      // The reader must be idle to close, and the writer must be last, so that it can empty the log into the file.
      await reader?.acquireConnection();
      await reader?.destroy();
      await writer.close();
    },
  };
}

export async function openSqlite(folder: string, outage: ReportOutage): Promise<Connections> {
  let db: Database | undefined;
  try {
    const file = createPrivateFile(folder, FILE);
    const dialect: Dialect = {
      createDriver: () => new SqliteWorkerDriver("#sqlite-worker", file, outage),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (of) => new SqliteIntrospector(of),
    };
    db = new Kysely<Tables>({ dialect });
    // Otherwise nothing is written, so Refloat also starts on a file that is locked or full.
    if (!(await isUpToDate(db))) {
      // Kysely migrates SQLite outside a transaction, so a crash or a second process could leave half a schema.
      await sql`begin immediate`.execute(db);
      await migrate(db);
      await sql`commit`.execute(db);
    }
    const writer = oneConnection(db, dialect);
    // After a start on a full disk the writer has the file to itself.
    const { rows } = await sql<{ locking_mode: string }>`pragma locking_mode`.execute(db);
    return rows[0]?.locking_mode === "exclusive" ? writer : withReader(writer, file, outage);
  } catch (error) {
    await db?.destroy();
    throw unusable(join(folder, FILE), error);
  }
}

/**
 * Makes this process the only one that sends alerts from a folder, and returns its own clean-up. SQLite's lock on an
 * empty file needs no room on the disk, and the operating system lifts it if the process dies.
 */
export function claimSending(folder: string): () => void {
  let lock: Sqlite.Database | undefined;
  try {
    lock = new Sqlite(createPrivateFile(folder, SENDER_FILE), { timeout: SENDER_WAIT });
    lock.exec("pragma journal_mode = memory; begin exclusive");
    return () => void lock?.close();
  } catch (error) {
    lock?.close();
    if (textAt(error, "code") !== "SQLITE_BUSY") throw unusable(join(folder, SENDER_FILE), error);
    throw new Error(
      `Another Refloat already sends alerts from the data folder ${folder}. Give this one its own with --data-dir. Replicas need PostgreSQL.`,
    );
  }
}
