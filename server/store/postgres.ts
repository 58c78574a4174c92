import { Socket } from "node:net";
import { Kysely, PostgresDialect, sql, type PostgresPool, type PostgresPoolClient } from "kysely";
import pg from "pg";
import { refusal } from "@/lib/api/problem";
import { seconds } from "@/lib/kube/time";
import { migrate } from "./migrate";
import { causeOf, outage as unreportedOutage, type ReportOutage } from "./outage";
import type { Connections } from "./reading";
import type { Tables } from "./schema";

/** A connection that is silent for this long is cut, so that a database which hangs reads like one that is down. */
const SILENCE = seconds(5);

/** PostgreSQL's codes for a broken connection, a full or failing disk, a shutdown or a timeout, and a write to a standby. */
const UNAVAILABLE = /^(08|53|58|57|25006)/;

const QUERY_CANCELED = "57014";

/** Reads have connections of their own, so that a write never waits for one. */
const CONNECTIONS = { writing: 6, reading: 4 };

const isUnavailable = (error: unknown): boolean =>
  !(error instanceof pg.DatabaseError) || UNAVAILABLE.test(error.code ?? "");

function createPool(connectionString: string, options: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({
    connectionString,
    application_name: "refloat",
    connectionTimeoutMillis: SILENCE,
    ...options,
  });
  // Without listeners, a connection that breaks between two statements would end the process.
  return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}

function impatientSocket(): Socket {
  const socket = new Socket();
  return socket.setTimeout(SILENCE, () => socket.destroy(new Error(`no answer within ${SILENCE / 1000} s`)));
}

/** Cutting the socket would leave a statement that waits for a lock running, and a dead replica's locks held. */
const limitServer = (client: pg.ClientBase): Promise<unknown> =>
  client.query(`set statement_timeout = ${SILENCE - seconds(1)}; set idle_in_transaction_session_timeout = ${SILENCE}`);

/** Every way of not reaching the database becomes one refusal, which routes pass on and background work expects. */
function reportingOutages(pool: pg.Pool, outage: ReportOutage): PostgresPool {
  async function connect(): Promise<PostgresPoolClient> {
    const client = await pool.connect().catch((error: unknown) => Promise.reject(outage(error)));
    let isBroken = false;
    const query = (text: string, values: unknown[]) =>
      client.query(text, values).catch((error: unknown) => {
        if (!isUnavailable(error)) throw error;
        // After a failover only a new connection finds the new primary.
        isBroken = true;
        throw outage(error);
      });
    // Kysely's type also has a form with a cursor, which only streaming uses.
    return { query, release: () => client.release(isBroken) } as unknown as PostgresPoolClient;
  }
  return { connect, end: () => pool.end() };
}

/** A read that is slow, or waits behind slow ones, says nothing about the database, so none reports an outage. */
function readingFrom(pool: pg.Pool, writers: pg.Pool): Connections["read"] {
  // A pooler hides the server's process id from the client, so it must be asked for.
  const processIds = new WeakMap<pg.PoolClient, number | undefined>();
  async function prepare(client: pg.PoolClient): Promise<void> {
    // Compiling a long list of ids, or starting parallel workers, takes longer than any of these searches.
    const { rows } = await client.query<{ id: number }>(`
      select pg_backend_pid() as id, set_config('default_transaction_read_only', 'on', false),
        set_config('jit', 'off', false), set_config('max_parallel_workers_per_gather', '0', false)`);
    processIds.set(client, rows[0]?.id);
  }

  return async ({ sql, parameters }, signal) => {
    const client = await pool.connect().catch((error: unknown) => Promise.reject(unreportedOutage(error)));
    let cancelling: Promise<unknown> | undefined;
    const cancel = () => {
      cancelling = writers.query("select pg_cancel_backend($1)", [processIds.get(client)]).catch(() => {});
    };
    let isBroken = false;
    try {
      if (!processIds.has(client)) await prepare(client);
      signal.throwIfAborted();
      signal.addEventListener("abort", cancel);
      return { rows: (await client.query(sql, [...parameters])).rows };
    } catch (error) {
      isBroken = isUnavailable(error);
      if (error instanceof pg.DatabaseError && error.code === QUERY_CANCELED)
        throw refusal(
          503,
          "Search too slow",
          "The database took too long for this search. Try again, or ask for less.",
        );
      throw isBroken ? unreportedOutage(error) : error;
    } finally {
      signal.removeEventListener("abort", cancel);
      // A cancellation that came late could otherwise hit the connection's next statement.
      await cancelling;
      client.release(isBroken || cancelling !== undefined);
    }
  };
}

/** The address without the password, and without parameters, which may hold one too. */
function describe(url: string): string {
  const parsed = URL.parse(url);
  // An unencoded password spills into what follows the host.
  const isSpilt = parsed?.hash || (parsed?.pathname || parsed?.search)?.includes("@");
  if (!parsed || !/^postgres(ql)?:$/.test(parsed.protocol) || isSpilt) {
    throw new Error(
      "The database URL must look like postgres://user:password@host:5432/database, with any of @ / ? # in the password percent-encoded.",
    );
  }
  return `${parsed.host}${parsed.pathname}`;
}

export async function openPostgres(url: string, outage: ReportOutage): Promise<Connections> {
  const address = describe(url);
  // A migration may be silent for long, or wait for another replica's. Kysely runs it locked and in one transaction.
  const patient = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: createPool(url, { max: 1 }) }) });
  try {
    const { rows } = await sql<{ schema: string | null }>`select current_schema() as schema`.execute(patient);
    await migrate(patient, rows[0]?.schema ?? undefined);
  } catch (error) {
    throw new Error(`Cannot use the PostgreSQL database ${address}: ${causeOf(error)}`, { cause: error });
  } finally {
    await patient.destroy();
  }
  const poolOf = (max: number) =>
    createPool(url, {
      max,
      stream: impatientSocket,
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg-pool awaits it, whatever its types say
      onConnect: limitServer,
      idleTimeoutMillis: SILENCE - seconds(1),
    });
  const [writers, readers] = [poolOf(CONNECTIONS.writing), poolOf(CONNECTIONS.reading)];
  const dialect = new PostgresDialect({ pool: reportingOutages(writers, outage) });
  return {
    db: new Kysely<Tables>({ dialect }),
    dialect,
    read: readingFrom(readers, writers),
    close: () => readers.end().then(() => writers.end()),
  };
}
