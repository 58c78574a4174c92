import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import type { Action } from "@/lib/api/actions";
import { openStore } from "@/server/store/store";
import { instant } from "@/server/store/tables";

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
