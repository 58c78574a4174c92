import {
  DummyDriver,
  Kysely,
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type QueryResult,
} from "kysely";
import { refusal } from "@/lib/api/problem";
import type { Database, Tables } from "./schema";

/** An open database. */
export interface Connections {
  db: Database;
  dialect: Dialect;
  /** Runs a statement on a connection that no write waits for, and stops it when the signal aborts. */
  read: (query: CompiledQuery, signal: AbortSignal) => Promise<QueryResult<unknown>>;
  close: () => Promise<void>;
}

/** Nobody receives it. Unlike another error, a refusal is not logged as a failure. */
const abandoned = () => refusal(499, "Request abandoned", "The client went away before the answer.");

class ReadingDriver extends DummyDriver implements DatabaseConnection {
  constructor(
    private readonly read: Connections["read"],
    private readonly signal: AbortSignal,
  ) {
    super();
  }

  override acquireConnection(): Promise<DatabaseConnection> {
    return Promise.resolve(this);
  }

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    try {
      this.signal.throwIfAborted();
      return (await this.read(query, this.signal)) as QueryResult<Row>;
    } catch (error) {
      throw this.signal.aborted ? abandoned() : error;
    }
  }

  streamQuery(): never {
    throw new Error("Queries cannot be streamed");
  }
}

/** The database as one request reads it. */
export const readingUntil = ({ dialect, read }: Connections, signal: AbortSignal): Database =>
  new Kysely<Tables>({
    dialect: {
      createDriver: () => new ReadingDriver(read, signal),
      createAdapter: () => dialect.createAdapter(),
      createQueryCompiler: () => dialect.createQueryCompiler(),
      createIntrospector: (db) => dialect.createIntrospector(db),
    },
  });
