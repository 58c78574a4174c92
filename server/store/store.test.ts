import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import type { Action } from "@/lib/api/actions";
import { openStore } from "./store";
import { instant } from "./tables";

function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "refloat-store-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function open(dataDir?: string) {
  const store = await openStore({ dataDir });
  onTestFinished(store.close);
  return store;
}

const record = (id: string, fields: Partial<Action> = {}): Action => ({
  ...{ id, at: instant(1000), actor: "ana", reason: "", remedy: "pause", managementCluster: "west" },
  ...{ object: "Cluster/retail/edge-1", inMemory: false, guards: [], acknowledged: [], steps: [] },
  ...{ result: "written", detail: "Done", ...fields },
});

test("the first start makes a private file, and a second process sees its records", async () => {
  const folder = join(temporaryFolder(), "new", "data");
  await (await open(folder)).audit.add(record("a"));
  expect(statSync(join(folder, "refloat.db")).mode & 0o777).toBe(0o600);
  expect(await (await open(folder)).audit.list({})).toEqual({ total: 1, actions: [record("a")] });
});

test("an unusable folder, a damaged file and a newer release's database are each explained", async () => {
  const [damaged, newer] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(damaged, "refloat.db"), "not a database ".repeat(20));
  await expect(open(damaged)).rejects.toThrow(/refloat.db: file is not a database. --data-dir/);
  await expect(open(join(damaged, "refloat.db", "below"))).rejects.toThrow(/Cannot use the database .* ENOTDIR/);
  await open(newer);
  new Sqlite(join(newer, "refloat.db")).exec("insert into kysely_migration values ('999-later', '2099')").close();
  await expect(open(newer)).rejects.toThrow("a newer release of Refloat has changed it (migration 999-later)");
});

test("a lock has one holder until it is released or expires", async () => {
  const { locks } = await open();
  const ana = { name: "retail/edge-1", holder: "first", actor: "ana" };
  const ben = { name: "retail/edge-1", holder: "second", actor: "ben" };
  expect(await Promise.all([locks.take(ana, 0, 100), locks.take(ben, 0, 100)])).toEqual([true, false]);
  await locks.release(ben);
  expect(await locks.extend(ana, 200)).toBe(true);
  expect(await locks.take(ben, 150, 300)).toBe(false);
  expect(await locks.take(ben, 200, 300)).toBe(true);
  expect(await locks.extend(ana, 400)).toBe(false);
  expect(await locks.find(ana.name)).toEqual({ actor: "ben", expiresAt: 300 });
});

test("only a running action that has gone silent becomes unknown", async () => {
  const { audit } = await open();
  for (const id of ["alive", "dead"]) await audit.add(record(id, { result: "running" }), 100);
  await audit.keepAlive("alive", 300);
  expect(await audit.giveUpOnSilent(200, "Lost")).toEqual([record("dead", { result: "unknown", detail: "Lost" })]);
  expect((await audit.list({ result: "running" })).actions).toMatchObject([{ id: "alive" }]);
});

test("pages do not repeat or skip records of one instant, and a search is literal", async () => {
  const { audit } = await open();
  await audit.add(record("a", { at: instant(2000), reason: "100% ÄRGER" }));
  for (const id of ["b", "c"]) await audit.add(record(id, { reason: "100 times" }));
  const first = await audit.list({ limit: 2 });
  expect(first).toMatchObject({ total: 3, actions: [{ id: "a" }, { id: "c" }] });
  expect(await audit.list({ limit: 2, cursor: first.nextCursor })).toMatchObject({
    actions: [{ id: "b" }],
    nextCursor: undefined,
  });
  for (const search of ["0%", "ärger"]) expect((await audit.list({ search })).actions).toMatchObject([{ id: "a" }]);
  await expect(audit.list({ cursor: "nonsense" })).rejects.toThrow("cursor: expected");
});
