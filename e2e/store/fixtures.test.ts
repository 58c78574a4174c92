// Each released format is kept as a real Refloat left it: see make-fixture.ts. Never edit or remove one.
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "libsql";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { actionsResult } from "@/lib/api/actions";
import { finding } from "@/lib/api/findings";
import { AuditLog } from "@/server/audit/audit-log";
import { operatorOfEverything } from "@/server/auth/caller";
import { SessionTable, SignIns } from "@/server/auth/oidc/tables";
import { TokenTable } from "@/server/auth/token-table";
import { AlertTable } from "@/server/features/alerts/notification-log";
import { readIncidents } from "@/server/features/history/find-incidents";
import { ChangeSearch } from "@/server/features/history/tables/change-search";
import { Episodes } from "@/server/features/history/tables/episodes";
import { IncidentIndex } from "@/server/features/history/tables/incident-index";
import { IncidentUpdates } from "@/server/features/history/tables/incidents";
import { Observations } from "@/server/features/history/tables/observations";
import { WatchSpans } from "@/server/features/history/tables/watch-spans";
import { Plans } from "@/server/features/remedies/tables";
import { MaintenanceTable, SilenceTable } from "@/server/features/silences/tables";
import { StatusSpans } from "@/server/features/status/status-keeper";
import { MIGRATIONS } from "@/server/store/migrate";
import { openStore } from "@/server/store/store";
import { startPostgres } from "../harness/postgres";

const FOLDER = join(import.meta.dirname, "fixtures");
const FIXTURES = readdirSync(FOLDER);
const EVER = Date.parse("9000-01-01");

let postgres;
beforeAll(async () => {
  if (inject("database") === "PostgreSQL") postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

function restoreSqlite(file) {
  const dataDir = mkdtempSync(join(tmpdir(), "refloat-fixture-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  copyFileSync(file, join(dataDir, "refloat.db"));
  const database = new Sqlite(join(dataDir, "refloat.db"));
  onTestFinished(() => void database.close());
  const query = async (sql) => database.prepare(sql).all();
  return { settings: { dataDir }, query, listTables: "select name from sqlite_master where type = 'table'" };
}

async function restorePostgres(file) {
  const databaseUrl = await postgres.createDatabase();
  const query = (sql) => postgres.query(databaseUrl, sql);
  await query(readFileSync(file, "utf8"));
  return {
    settings: { databaseUrl },
    query,
    listTables: "select tablename as name from pg_tables where schemaname = 'public'",
  };
}

async function incidentsIn(store, query = {}) {
  await store.table(IncidentIndex).catchUp();
  const fleet = { sources: [{ name: "west" }], diagnosis: { cluster: () => undefined } };
  return (await readIncidents({ store, fleet }, operatorOfEverything("ana").scope, query)).incidents;
}

test("the present format has its fixtures", () => {
  const latest = Object.keys(MIGRATIONS).at(-1);
  expect(FIXTURES, "Run `npm run fixture`").toEqual(expect.arrayContaining([`${latest}.db`, `${latest}.sql`]));
});

const EXTENSION = { SQLite: ".db", PostgreSQL: ".sql" }[inject("database")];

test.each(FIXTURES.filter((name) => name.endsWith(EXTENSION)))("%s opens whole", async (name) => {
  const { settings, query, listTables } = await (postgres ? restorePostgres : restoreSqlite)(join(FOLDER, name));
  const before = {};
  for (const table of await query(listTables)) before[table.name] = await query(`select * from ${table.name}`);

  const store = await openStore(settings);
  onTestFinished(store.close);
  // That table held only copies of ids that other tables have too.
  const { former_ids: _dropped, ...kept } = before;
  for (const [table, rows] of Object.entries(kept))
    expect(await query(`select * from ${table}`), table).toEqual(
      expect.arrayContaining(rows.map((row) => expect.objectContaining(row))),
    );

  const actor = "petra@example.com";
  const { actions } = actionsResult.parse(await store.table(AuditLog).list({}));
  expect(actions.slice(-3)).toMatchObject([
    { remedy: "silence", actor, reason: "Vendor ticket 42" },
    { remedy: "clear-failure", actor, result: "refused" },
    {
      remedy: "clear-failure",
      actor,
      result: "written",
      outcome: "resolved",
      reason: "Störung behoben",
      steps: [{ written: true }],
    },
  ]);
  expect(await store.table(SilenceTable).all()).toMatchObject([{ actor, namespace: "silenced" }]);
  expect(await store.table(Plans).find(before.plans[0].id)).toMatchObject({
    actor,
    plan: { object: "Cluster/repaired/edge-1" },
  });
  expect(await store.table(SessionTable).find(before.sessions[0].id, 0)).toMatchObject({
    person: { groups: ["platform-team"] },
  });
  expect(await store.table(SignIns).take(before.sign_ins[0].id, 0)).toHaveProperty("checks.verifier");
  expect(await store.table(StatusSpans).keepSince(0)).toContainEqual(
    expect.objectContaining({ component: "The fleet" }),
  );

  const repaired = { managementCluster: "west", namespace: "repaired", name: "edge-1" };
  expect(await store.table(Episodes).newest(repaired, EVER, 10)).toMatchObject([
    { finding: { rule: "stale-failure" }, closed: { ending: "cleared" } },
  ]);
  const incidents = await incidentsIn(store);
  expect(incidents).toHaveLength(before.episodes.length);
  expect(await incidentsIn(store, { namespace: "repaired", state: "closed" })).toMatchObject([
    { clusters: [repaired], finding: { rule: "stale-failure" } },
  ]);
  expect(await store.table(Observations).newest(repaired, EVER, 10, "condition")).not.toEqual([]);
  const firing = (await store.table(AlertTable).firing("webhook")).map((told) => finding.parse(told).object);
  expect(firing).toEqual(before.alerts ? ["Cluster/stuck/edge-1"] : []);

  if (!before.tokens) return;
  expect(await store.table(TokenTable).list()).toMatchObject([
    { name: "deploy", owner: actor, right: { role: "viewer" } },
  ]);
  const stuck = incidents.find(({ clusters }) => clusters[0].namespace === "stuck");
  expect((await store.table(IncidentUpdates).of([stuck.id])).get(stuck.id)).toMatchObject([
    { actor, text: "Waiting for the vendor" },
  ]);
  const sources = [{ managementCluster: "west", homes: ["stuck"] }];
  expect(await store.table(ChangeSearch).find({ sources, since: 0, until: EVER })).toMatchObject([
    { fields: [{ to: "v1.34.3" }] },
  ]);
  expect(await store.table(ChangeSearch).count({ sources, since: 0, until: EVER })).toBe(1);
  expect(await store.table(MaintenanceTable).all()).toMatchObject([{ window: { labelSelector: "team=web" } }]);
  expect(await store.table(WatchSpans).within({ from: 0, to: EVER })).not.toEqual([]);
  expect(before.upgrades).toHaveLength(1);
});

test("episodes from before incidents share one for as long as any of them is open", async () => {
  const file = join(FOLDER, `005-alerts${EXTENSION}`);
  const { settings, query } = await (postgres ? restorePostgres : restoreSqlite)(file);
  const at = (hour) => hour && `'2026-01-01T0${hour}:00:00.000Z'`;
  const episodes = [
    ["a", "warning", 1, 3],
    ["b", "critical", 2, 5],
    ["c", "warning", 4, 6],
    ["d", "warning", 7, null],
  ];
  for (const [name, severity, from, to] of episodes) {
    const about = { rule: "provider-down", object: "Deployment/capi/manager", since: "2026-01-01T00:30:00Z" };
    const content = JSON.stringify({ id: "shared", severity, summary: "Down", ...about });
    await query(`
      insert into episodes (id, finding_id, management_cluster, in_memory, namespace, cluster_name, opened_at, closed_at, content)
      values ('${name}', 'shared', 'west', 0, 'retail', '${name}', ${at(from)}, ${at(to)}, '${content}') returning id`);
  }

  const store = await openStore(settings);
  onTestFinished(store.close);
  const incidents = await incidentsIn(store, { findingId: "shared" });
  expect(
    incidents.map(({ id, severity, clusters }) => `${id} ${severity} ${clusters.map(({ name }) => name)}`),
  ).toEqual(["d warning d", "a critical a,b,c"]);
});

test("a provider's change from an earlier release counts for no tenant", async () => {
  const file = join(FOLDER, `011-tokens${EXTENSION}`);
  const { settings, query } = await (postgres ? restorePostgres : restoreSqlite)(file);
  for (const kind of ["Deployment", "Provider", "MachineDeployment"]) {
    const content = JSON.stringify({ object: `${kind}/capi/a`, change: { id: kind } });
    await query(`
      insert into observations (id, management_cluster, in_memory, namespace, cluster_name, at, type, content)
      values ('${kind}', 'west', 0, 'capi', '', '2026-01-01T00:00:00.000Z', 'change', '${content}') returning id`);
  }
  const store = await openStore(settings);
  onTestFinished(store.close);
  const sources = [{ managementCluster: "west", homes: ["capi"] }];
  expect(await store.table(ChangeSearch).find({ sources, since: 0, until: EVER })).toEqual([
    { id: "MachineDeployment" },
  ]);
});
