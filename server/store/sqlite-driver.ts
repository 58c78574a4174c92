import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { CompiledQuery, type DatabaseConnection, type Driver, type QueryResult } from "kysely";
import type { ReportOutage } from "./outage";
import type { Reply, Statement } from "./sqlite-worker";

/** SQLite's codes for a file that is locked, full, read-only or damaged. */
const UNAVAILABLE = /^SQLITE_(BUSY|LOCKED|PROTOCOL|FULL|IOERR|NOMEM|READONLY|PERM|CANTOPEN|CORRUPT|NOTADB)/;

/** One connection to a file, in a worker thread. Statements and transactions take turns on it. */
export class SqliteWorkerDriver implements Driver, DatabaseConnection {
  private readonly worker: Worker;
  private readonly exited: Promise<unknown>;
  private crash?: unknown;
  private lastTurn = Promise.resolve();
  private endTurn = () => {};

  constructor(
    script: "#sqlite-worker" | "#sqlite-reader",
    file: string,
    private readonly outage: ReportOutage,
  ) {
    // package.json maps this name to the built file, because Node cannot run the TypeScript.
    this.worker = new Worker(createRequire(import.meta.url).resolve(script), { workerData: file });
    this.exited = once(this.worker, "exit").catch((error: unknown) => (this.crash = error));
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    const previous = this.lastTurn;
    let endTurn = () => {};
    this.lastTurn = new Promise((resolve) => (endTurn = resolve));
    await previous;
    this.endTurn = endTurn;
    return this;
  }

  releaseConnection(): Promise<void> {
    return Promise.resolve(this.endTurn());
  }

  async executeQuery<Row>({ sql, parameters }: Statement): Promise<QueryResult<Row>> {
    if (this.crash) throw this.outage(this.crash);
    this.worker.postMessage({ sql, parameters });
    const [reply] = (await once(this.worker, "message").catch((error: unknown) => {
      throw this.outage(error);
    })) as [Reply];
    if ("result" in reply) return reply.result as QueryResult<Row>;
    const error = Object.assign(new Error(), reply.error);
    throw UNAVAILABLE.test(error.code ?? "") ? this.outage(error) : error;
  }

  /** Only the reader's thread can stop a statement. */
  async read(statement: Statement, signal: AbortSignal): Promise<QueryResult<unknown>> {
    await this.acquireConnection();
    const interrupt = () => this.worker.postMessage("interrupt");
    signal.addEventListener("abort", interrupt);
    try {
      signal.throwIfAborted();
      return await this.executeQuery(statement);
    } finally {
      signal.removeEventListener("abort", interrupt);
      await this.releaseConnection();
    }
  }

  streamQuery(): never {
    throw new Error("Queries on SQLite cannot be streamed");
  }

  /** Immediate, because a transaction that has read cannot wait for the lock to write. */
  async beginTransaction(): Promise<void> {
    await this.executeQuery(CompiledQuery.raw("begin immediate"));
  }

  async commitTransaction(): Promise<void> {
    await this.executeQuery(CompiledQuery.raw("commit"));
  }

  async rollbackTransaction(): Promise<void> {
    await this.executeQuery(CompiledQuery.raw("rollback"));
  }

  async destroy(): Promise<void> {
    this.worker.postMessage("close");
    await this.exited;
  }
}
