import { OperationNodeTransformer, type KyselyPlugin, type PrimitiveValueListNode, type ValueNode } from "kysely";
import type { Source } from "@/server/sources/source";
import { Locks } from "./locks";
import { outage, type ReportOutage } from "./outage";
import { readingUntil, type Connections } from "./reading";
import type { Database } from "./schema";
import { SourceKeys, type Table } from "./table";

const storable = (value: unknown): unknown => (typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value);

class Transformer extends OperationNodeTransformer {
  protected override transformValue(node: ValueNode): ValueNode {
    return { ...node, value: storable(node.value) };
  }

  protected override transformPrimitiveValueList(node: PrimitiveValueListNode): PrimitiveValueListNode {
    return { ...node, values: node.values.map(storable) };
  }
}

const transformer = new Transformer();

/** PostgreSQL fails any statement that is given a NUL, even to compare. So neither database ever gets one. */
const storableText: KyselyPlugin = {
  transformQuery: ({ node }) => transformer.transformNode(node),
  transformResult: ({ result }) => Promise.resolve(result),
};

export interface StoreSettings {
  /** Of PostgreSQL. Absent: SQLite. */
  databaseUrl?: string;
  /** SQLite's folder. Absent: nothing outlives the process. */
  dataDir?: string;
  /** Of the processes that share a folder, only one may. */
  sendsAlerts?: boolean;
}

/** Each driver is loaded only if it is used. */
async function connect(
  { databaseUrl, dataDir, sendsAlerts }: StoreSettings,
  report: ReportOutage,
): Promise<{ opened: Connections; endClaim?: () => void }> {
  if (databaseUrl) return { opened: await (await import("./postgres")).openPostgres(databaseUrl, report) };
  const { claimSending, openSqlite, openSqliteInMemory } = await import("./sqlite");
  if (!dataDir) return { opened: await openSqliteInMemory() };
  const endClaim = sendsAlerts ? claimSending(dataDir) : undefined;
  return { opened: await openSqlite(dataDir, report), endClaim };
}

async function openDatabase(settings: StoreSettings) {
  const listeners = new Set<(cause: unknown) => void>();
  const { opened, endClaim } = await connect(settings, (cause) => {
    for (const listener of listeners) listener(cause);
    return outage(cause);
  });
  const db = opened.db.withPlugin(storableText);
  let closing: Promise<void> | undefined;
  const locks = new Locks(db);
  return {
    db,
    readingUntil: (signal: AbortSignal) => readingUntil(opened, signal).withPlugin(storableText),
    locks,
    isInMemory: !settings.databaseUrl && !settings.dataDir,
    /** No other process can send alerts, so there is nothing to elect. */
    isSoleSender: endClaim !== undefined,
    /** A real write, because a standby or a full disk would answer anything less. */
    ping: () => locks.overwrite("ping"),
    /** Calls back for each statement that finds the database unavailable. Returns its own clean-up. */
    onOutage(listener: (cause: unknown) => void): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: () => (closing ??= opened.close().finally(endClaim)),
  };
}

type OpenDatabase = Awaited<ReturnType<typeof openDatabase>>;

/** What Kubernetes forgets. Several processes may share it, so every claim is atomic. */
export interface Store extends Omit<OpenDatabase, "db" | "readingUntil"> {
  keys: SourceKeys;
  /** The one instance of a feature's table. */
  table<Own extends Table>(kind: new (db: Database, keys: SourceKeys) => Own): Own;
  /** The same database, as a process with these sources sees it. */
  of(sources: readonly Pick<Source, "name" | "mode">[]): Store;
  /** The same, with tables that only read. They hold up no write, and stop with a refusal once the signal aborts. */
  reading(signal?: AbortSignal): Store;
}

function storeOf(database: OpenDatabase, keys: SourceKeys): Store {
  const { db, readingUntil, ...shared } = database;
  const tables = new Map<unknown, Table>();
  return {
    ...shared,
    keys,
    table(kind) {
      if (!tables.has(kind)) tables.set(kind, new kind(db, keys));
      return tables.get(kind) as InstanceType<typeof kind>;
    },
    of: (sources) => storeOf(database, new SourceKeys(sources)),
    reading: (signal = new AbortController().signal) => storeOf({ ...database, db: readingUntil(signal) }, keys),
  };
}

export const openStore = async (settings: StoreSettings = {}): Promise<Store> =>
  storeOf(await openDatabase(settings), new SourceKeys());
