// The thread that owns the SQLite file. It may wait for a lock or a disk, which the event loop must never do.
import { parentPort, workerData } from "node:worker_threads";
import type { QueryResult } from "kysely";
import Sqlite from "libsql";

export interface Statement {
  sql: string;
  parameters: readonly unknown[];
}

/** An error loses its code on the way to another thread, so it travels as plain data. */
export type Reply = { result: QueryResult<unknown> } | { error: { message: string; code?: string } };

/** How many milliseconds a write waits for another process's lock. */
const LOCK_WAIT = 3000;

function open(lockingMode: "normal" | "exclusive"): Sqlite.Database {
  const opened = new Sqlite(workerData as string, { timeout: LOCK_WAIT });
  try {
    // Not `pragma()`: its prepared statement would keep the file open after `close()`, until it is garbage collected.
    opened.exec(`pragma locking_mode = ${lockingMode}`);
    opened.exec("pragma journal_mode = WAL");
    // The record of an intent must survive a power cut, because the write that follows it does.
    opened.exec("pragma synchronous = FULL");
    opened.exec("pragma fullfsync = ON");
    return opened;
  } catch (error) {
    opened.close();
    // A full disk has no room for the index that processes share. With the file to itself, SQLite keeps it in memory.
    if (lockingMode === "normal" && /^SQLITE_IOERR_SHM/.test(codeOf(error) ?? "")) return open("exclusive");
    throw error;
  }
}

const codeOf = (error: unknown) => (error as { code?: string }).code;

let database: Sqlite.Database | undefined;
let isLocked = false;

/** Once one write has waited in vain, the next ones fail at once, so that reads do not queue up behind them. */
function setLocked(locked: boolean): void {
  if (locked !== isLocked) database?.exec(`pragma busy_timeout = ${locked ? 0 : LOCK_WAIT}`);
  isLocked = locked;
}

const TRANSACTION_CONTROL = /^(begin immediate|commit|rollback)$/;
/** The pragma reads the file, and so takes the lock to read. */
const BEGIN_READ = "begin; pragma schema_version";

function control(database: Sqlite.Database, sql: string): void {
  // On a full disk SQLite has rolled back already, and a second error would hide the first.
  if (sql === "rollback" && !database.inTransaction) return;
  database.exec(sql);
  if (sql === "begin immediate") setLocked(false);
}

/**
 * libsql cannot reset a prepared statement that has met a lock, and SQLite then commits no later write, though each
 * seems to succeed: https://github.com/tursodatabase/libsql-js/pull/237. So every statement runs in a transaction that
 * already holds its lock.
 */
function execute({ sql, parameters }: Statement): QueryResult<unknown> {
  database ??= open("normal");
  if (TRANSACTION_CONTROL.test(sql)) {
    control(database, sql);
    return { rows: [] };
  }
  const statement = database.prepare(sql);
  const run = () =>
    statement.reader
      ? { rows: statement.all(parameters) }
      : { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  if (database.inTransaction) return run();
  try {
    control(database, statement.reader && !/\breturning\b/i.test(sql) ? BEGIN_READ : "begin immediate");
    const result = run();
    control(database, "commit");
    return result;
  } catch (error) {
    control(database, "rollback");
    throw error;
  }
}

function answer(statement: Statement): Reply {
  try {
    return { result: execute(statement) };
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") setLocked(true);
    return { error: { message: (error as Error).message, code: codeOf(error) } };
  }
}

parentPort?.on("message", (message: Statement | "close") => {
  if (message !== "close") return parentPort?.postMessage(answer(message));
  database?.close();
  parentPort?.close();
});
