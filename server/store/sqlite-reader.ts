// The thread that reads the SQLite file for requests. In WAL mode a reader never holds up the writer.
import { setImmediate as otherMessages } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
// This API runs a statement in the background, so that the thread can hear that it should stop.
import Sqlite from "libsql/promise";
import type { Reply, Statement } from "./sqlite-worker";

interface Prepared {
  iterate(parameters: readonly unknown[]): Promise<Iterable<unknown>>;
}

/** How many milliseconds a read waits for another process that has the file to itself. */
const LOCK_WAIT = 3000;
const ROWS_BETWEEN_MESSAGES = 1000;

let database: Sqlite | undefined;
let isInterrupted = false;

async function open(): Promise<Sqlite> {
  const opened = new Sqlite(workerData as string, { timeout: LOCK_WAIT });
  await opened.exec("pragma query_only = on");
  return opened;
}

async function answer({ sql, parameters }: Statement): Promise<Reply> {
  isInterrupted = false;
  try {
    database ??= await open();
    const statement = (await database.prepare(sql)) as Prepared;
    if (isInterrupted) return { error: { message: "interrupted" } };
    const rows: unknown[] = [];
    // Never leave this loop early: an unfinished statement would keep later ones on its snapshot.
    for (const row of await statement.iterate(parameters))
      if (rows.push(row) % ROWS_BETWEEN_MESSAGES === 0) await otherMessages();
    return { result: { rows } };
  } catch (error) {
    const { message, code } = error as { message: string; code?: string };
    // libsql cannot reset a statement that has met a lock, so the next one gets a new connection.
    if (!isInterrupted) close();
    return { error: { message, code } };
  }
}

function close(): void {
  database?.close();
  database = undefined;
}

parentPort?.on("message", (message: Statement | "interrupt" | "close") => {
  if (message === "interrupt") {
    isInterrupted = true;
    database?.interrupt();
  } else if (message === "close") {
    close();
    parentPort?.close();
  } else {
    void answer(message).then((reply) => parentPort?.postMessage(reply));
  }
});
