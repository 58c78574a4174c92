// Reads of an aged database, through the operations themselves and without HTTP.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { agedCluster, AgedDatabase, agedFleet } from "@/e2e/harness/aged-database";
import { startPostgres } from "@/e2e/harness/postgres";
import { toJson } from "@/lib/api/json";
import type { Interval } from "@/lib/history/incidents/intervals";
import { days, timestamp } from "@/lib/kube/time";
import { perform, withQuery } from "@/server/api/perform";
import { callerOf, operatorOfEverything, type Caller } from "@/server/auth/caller";
import type { HistoryCall } from "@/server/features/history/context";
import * as history from "@/server/features/history/operations";
import { WatchSpans } from "@/server/features/history/tables/watch-spans";
import type { Operation } from "@/server/features/operation";
import { listActions } from "@/server/features/remedies/operations";
import type { Fleet } from "@/server/fleet/fleet";
import { openStore, type Store, type StoreSettings } from "@/server/store/store";
import { atMost, percentile, ratio, type Row } from "./measure";

const INCIDENTS_PER_CLUSTER = 30;
const CHANGES_PER_CLUSTER = 500;

const ADMIN = operatorOfEverything("ana");
const TENANT = callerOf({ name: "ben", signedInBy: "local", groups: [], groupsWithheld: false }, [
  { role: "viewer", users: ["ben"], groups: [], managementClusters: ["*"], namespaces: ["team-7"] },
]);

interface Read {
  name: string;
  operation: Operation<HistoryCall>;
  query: object;
  caller?: Caller;
  /** In milliseconds. */
  target: number;
  /** At ten times the incidents it may take twelve times as long. */
  isLinear?: boolean;
}

const { listIncidents, listChanges, getTimeline, getReport, exportHandover } = history;
const CLUSTER = agedCluster(7);
const cluster = `${CLUSTER.namespace}/${CLUSTER.name}`;
const REPORT = { operation: getReport, query: { period: "month", groupBy: "team" }, target: 500, isLinear: true };

const page = (name: string, operation: Read["operation"], query: object, caller?: Caller): Read => ({
  ...{ name, operation, caller, target: 100 },
  query: { limit: 50, ...query },
});

const READS: Read[] = [
  page("Incidents of the last week", listIncidents, { since: timestamp(Date.now() - days(7)) }),
  page("Incidents of the last month, by a label", listIncidents, {
    since: timestamp(Date.now() - days(30)),
    labelSelector: "env=prod",
  }),
  page("Incidents of any time", listIncidents, {}),
  page("The same, page 20", listIncidents, { cursor: 950 }),
  page("The same, by a label of two thirds of the fleet", listIncidents, { labelSelector: "env=prod" }),
  page("The same, of one cluster", listIncidents, { cluster }),
  page("The same, for a tenant", listIncidents, {}, TENANT),
  page("The same, only outages of the whole fleet", listIncidents, { rule: "unreadable" }),
  page("Changes of the last day", listChanges, {}),
  page("The same, by a label", listChanges, { labelSelector: "env=prod" }),
  page("The same, for a tenant", listChanges, {}, TENANT),
  page("Changes of any time", listChanges, { since: timestamp(0) }),
  page("Activity", listActions, {}),
  { name: "One cluster's timeline", operation: getTimeline, query: CLUSTER, target: 20 },
  { name: "The month's report", ...REPORT },
  { name: "The handover", operation: exportHandover, query: {}, target: 500, isLinear: true },
];

async function ask(
  fleet: Fleet,
  whole: Store,
  { operation, query, caller = ADMIN }: Omit<Read, "name">,
  signal?: AbortSignal,
) {
  const store = whole.reading(signal);
  const observed = (period: Interval) => store.table(WatchSpans).within(period);
  const result = await perform(operation, {
    ...{ fleet, store, caller, log: pino({ enabled: false }), consoleUrl: "http://localhost" },
    history: { observed, refreshIncidents: async () => {} },
    request: new Request(`http://localhost${withQuery("/", query)}`),
  });
  return result instanceof Response ? result.text() : toJson(result);
}

/** The medians of five, in milliseconds. The CPU time includes SQLite's threads, but not PostgreSQL's server. */
async function timeOf(work: () => Promise<unknown>): Promise<{ wall: number; cpu: number }> {
  const [walls, cpus]: [number[], number[]] = [[], []];
  for (let round = 0; round < 5; round++) {
    const [start, usage] = [performance.now(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(usage);
    walls.push(performance.now() - start);
    cpus.push((user + system) / 1000);
  }
  return { wall: percentile(walls, 0.5), cpu: percentile(cpus, 0.5) };
}

/** The slowest write while ten reports are being read, which are then abandoned. */
async function writeAmongReads(fleet: Fleet, store: Store): Promise<number> {
  const abandon = new AbortController();
  const reads = Promise.allSettled(Array.from({ length: 10 }, () => ask(fleet, store, REPORT, abandon.signal)));
  let slowest = 0;
  for (let write = 0; write < 20; write++) {
    await sleep(10);
    const start = performance.now();
    await store.ping();
    slowest = Math.max(slowest, performance.now() - start);
  }
  abandon.abort();
  await reads;
  return slowest;
}

async function measureReads(fleet: Fleet, store: Store, title: string, small: Map<Read, number>, isLarge: boolean) {
  const rows: Row[] = [];
  for (const read of READS) {
    const { wall, cpu } = await timeOf(() => ask(fleet, store, read));
    const measure = `${title}: ${read.name}`;
    const row =
      isLarge && read.isLinear
        ? ratio(measure, [wall, small.get(read) ?? NaN], "ms", 12)
        : atMost(measure, wall, "ms", read.target);
    rows.push({ ...row, result: `${row.result}, ${Math.round(cpu)} ms of CPU` });
    small.set(read, wall);
  }
  return [...rows, atMost(`${title}: a write among ten reports`, await writeAmongReads(fleet, store), "ms", 500)];
}

async function measureOn(database: string, settings: StoreSettings, fleet: Fleet, clusters: number): Promise<Row[]> {
  const store = (await openStore(settings)).of(fleet.sources);
  const aged = new AgedDatabase(settings, clusters);
  try {
    await aged.addFleet(CHANGES_PER_CLUSTER);
    const [rows, small] = [[] as Row[], new Map<Read, number>()];
    for (const scale of [1, 10]) {
      const incidents = scale * clusters * INCIDENTS_PER_CLUSTER;
      await aged.growTo(incidents);
      rows.push(...(await measureReads(fleet, store, `${database}, ${incidents} incidents`, small, scale > 1)));
    }
    return rows;
  } finally {
    await aged.close();
    await store.close();
  }
}

export async function measureHistory(clusters: number): Promise<Row[]> {
  const [fleet, postgres] = [await agedFleet(clusters), await startPostgres()];
  const dataDir = mkdtempSync(join(tmpdir(), "refloat-aged-"));
  try {
    return [
      ...(await measureOn("SQLite", { dataDir }, fleet, clusters)),
      ...(await measureOn("PostgreSQL", { databaseUrl: await postgres.createDatabase() }, fleet, clusters)),
    ];
  } finally {
    fleet.stop();
    rmSync(dataDir, { recursive: true });
    await postgres.stop();
  }
}
