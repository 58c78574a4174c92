// The thread that owns the SQLite file. It may wait for a lock or a disk, which the event loop must never do.
import { parentPort, workerData } from "node:worker_threads";
import Sqlite from "better-sqlite3";
import type { QueryResult } from "kysely";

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
    opened.pragma(`locking_mode = ${lockingMode}`);
    opened.pragma("journal_mode = WAL");
    // The record of an intent must survive a power cut, because the write that follows it does.
    opened.pragma("synchronous = FULL");
    opened.pragma("fullfsync = ON");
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
  if (locked !== isLocked) database?.pragma(`busy_timeout = ${locked ? 0 : LOCK_WAIT}`);
  isLocked = locked;
}

function execute({ sql, parameters }: Statement): QueryResult<unknown> {
  database ??= open("normal");
  // On a full disk SQLite has rolled back already, and a second error would hide the first.
  if (sql === "rollback" && !database.inTransaction) return { rows: [] };
  const statement = database.prepare(sql);
  const result = statement.reader
    ? { rows: statement.all(parameters) }
    : { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  if (!statement.readonly) setLocked(false);
  return result;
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
