import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "libsql";
import { expect, onTestFinished, test } from "vitest";
import type { Action } from "@/lib/api/actions";
import { AuditLog } from "@/server/audit/audit-log";
import { SilenceTable } from "@/server/features/silences/tables";
import { instant } from "@/server/store/schema";
import { openStore } from "@/server/store/store";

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
  await (await open(folder)).table(AuditLog).add(record("a"));
  expect(statSync(join(folder, "refloat.db")).mode & 0o777).toBe(0o600);
  expect(await (await open(folder)).table(AuditLog).list({})).toEqual({ total: 1, actions: [record("a")] });
});

test("an unusable folder, a damaged file and a newer release's database are each explained", async () => {
  const [damaged, newer] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(damaged, "refloat.db"), "not a database ".repeat(20));
  await expect(open(damaged)).rejects.toThrow(/refloat.db: file is not a database. --data-dir/);
  await expect(open(join(damaged, "refloat.db", "below"))).rejects.toThrow(/Cannot use the database .* ENOTDIR/);
  await open(newer);
  const later = new Sqlite(join(newer, "refloat.db"));
  later.exec("insert into kysely_migration values ('999-later', '2099')");
  later.close();
  await expect(open(newer)).rejects.toThrow("a newer release of Refloat has changed it (migration 999-later)");
});

test("a write to a locked file is an outage, and holds up neither the event loop nor a start", async () => {
  const folder = temporaryFolder();
  const store = await open(folder);
  const other = new Sqlite(join(folder, "refloat.db"));
  other.exec("begin immediate");
  onTestFinished(() => void other.close());
  const causes = [];
  store.onOutage((cause) => causes.push(cause.message));
  await expect(store.table(AuditLog).add(record("a"))).rejects.toMatchObject({ problem: { status: 503 } });
  await expect(store.table(SilenceTable).end("s", record("a"))).rejects.toMatchObject({ problem: { status: 503 } });
  expect(causes).toEqual(["database is locked", "database is locked"]);
  expect(await (await open(folder)).table(AuditLog).list({})).toMatchObject({ total: 0 });

  other.exec("commit");
  await store.ping();
  other.exec("begin immediate");
  // Only a free event loop can lift the lock while the write waits for it.
  setTimeout(() => other.exec("commit"), 100);
  await store.table(AuditLog).add(record("a"));
  expect(await store.table(AuditLog).list({})).toMatchObject({ total: 1 });
});

test.each([
  ["a write", (store) => store.table(AuditLog).add(record("refused"))],
  ["a write that returns rows", (store) => store.locks.take({ name: "edge-1", holder: "h", actor: "ana" }, 0, 1)],
  ["a transaction", (store) => store.table(SilenceTable).end("s", record("refused"))],
])("after %s has met a lock, it stays undone and the next write is committed", async (_, write) => {
  const folder = temporaryFolder();
  const store = await open(folder);
  const other = new Sqlite(join(folder, "refloat.db"));
  other.exec("begin immediate");
  await expect(write(store)).rejects.toMatchObject({ problem: { status: 503 } });
  other.close();

  await store.table(AuditLog).add(record("a"));
  const second = await open(folder);
  expect(await second.table(AuditLog).list({})).toEqual({ total: 1, actions: [record("a")] });
  expect(await second.locks.find("edge-1")).toBeUndefined();
});

test("closing leaves every record in the one file, and lets the next process send alerts", async () => {
  const settings = { dataDir: temporaryFolder(), sendsAlerts: true };
  const first = await openStore(settings);
  await first.table(AuditLog).add(record("a"));
  expect(await first.reading().table(AuditLog).list({})).toMatchObject({ total: 1 });
  await expect(openStore(settings)).rejects.toThrow("Another Refloat already sends alerts");
  await first.close();
  expect(readdirSync(settings.dataDir).sort()).toEqual(["alerts.lock", "refloat.db"]);

  const second = await openStore(settings);
  onTestFinished(second.close);
  expect(await second.table(AuditLog).list({})).toMatchObject({ total: 1 });
});

test("a transaction that fails stores nothing, and takes along no write that was waiting", async () => {
  const store = await open(temporaryFolder());
  const [audit, silences] = [store.table(AuditLog), store.table(SilenceTable)];
  await audit.add(record("taken"));
  const silence = { id: "s", findingId: "f", managementCluster: "west", namespace: "retail" };
  const attempts = [silences.add(silence, record("taken")), audit.add(record("next"))];
  expect((await Promise.allSettled(attempts)).map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  expect([await silences.all(), (await audit.list({})).total]).toEqual([[], 2]);
});
