// Each released format is kept as a real Refloat left it: see make-fixture.ts. Never edit or remove one.
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "libsql";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { actionsResult } from "@/lib/api/actions";
import { finding } from "@/lib/api/findings";
import { MIGRATIONS } from "@/server/store/migrations";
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
  for (const [table, rows] of Object.entries(before))
    expect(await query(`select * from ${table}`), table).toEqual(
      expect.arrayContaining(rows.map((row) => expect.objectContaining(row))),
    );

  const actor = "petra@example.com";
  const { actions } = actionsResult.parse(await store.audit.list({}));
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
  expect(await store.silences.all()).toMatchObject([{ silence: { actor, namespace: "silenced" } }]);
  expect(await store.plans.find(before.plans[0].id)).toMatchObject({
    actor,
    plan: { object: "Cluster/repaired/edge-1" },
  });
  expect(await store.sessions.find(before.sessions[0].id, 0)).toMatchObject({ person: { groups: ["platform-team"] } });
  expect(await store.signIns.take(before.sign_ins[0].id, 0)).toHaveProperty("checks.verifier");
  expect(await store.statusSpans.keepSince(0)).toContainEqual(expect.objectContaining({ component: "The fleet" }));

  const repaired = { managementCluster: "west", namespace: "repaired", name: "edge-1", inMemory: false };
  expect(await store.episodes.newest(repaired, EVER, 10)).toMatchObject([
    { finding: { rule: "stale-failure" }, closed: { ending: "cleared" } },
  ]);
  await store.incidents.adoptEpisodes();
  const episodes = await store.episodeSearch.find({});
  expect(new Set(episodes.map(({ incidentId }) => incidentId)).size).toBe(before.episodes.length);
  expect(episodes).toContainEqual(expect.objectContaining({ ...repaired, rule: "stale-failure" }));
  expect(await store.observations.newest(repaired, EVER, 10, "condition")).not.toEqual([]);
  const firing = (await store.alerts.firing("webhook")).map((told) => finding.parse(told).object);
  expect(firing).toEqual(before.alerts ? ["Cluster/stuck/edge-1"] : []);

  if (!before.tokens) return;
  expect(await store.tokens.list()).toMatchObject([{ name: "deploy", owner: actor, right: { role: "viewer" } }]);
  const stuck = episodes.find(({ namespace }) => namespace === "stuck");
  expect(await store.incidentUpdates.of(stuck.incidentId)).toMatchObject([{ actor, text: "Waiting for the vendor" }]);
  expect(await store.changes.ofCluster(stuck, { since: 0, until: EVER, limit: 10 })).toMatchObject([
    { fields: [{ to: "v1.34.3" }] },
  ]);
  expect(await store.maintenance.all()).toMatchObject([{ window: { labelSelector: "team=web" } }]);
  expect(await store.watchSpans.within({ from: 0, to: EVER })).not.toEqual([]);
  expect(before.upgrades).toHaveLength(1);
});
