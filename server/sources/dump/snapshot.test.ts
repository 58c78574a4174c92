import { cp, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { syncStatusOfDump } from "@/lib/capi/cache/dump-sync-status";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { trimAll } from "@/lib/testing/diagnose";
import { readDump } from "./read-dump";
import { CHARACTERS_PER_FILE, writeSnapshot } from "./write-snapshot";

const objects = trimAll(buildCluster().objects);
const capture = (name, more = {}) => ({
  name,
  capturedAt: NOW + 123,
  syncStatus: { ...syncStatusOfDump(objects), isDump: undefined },
  patience: { paused: 0 },
  objects,
  ...more,
});

let scratch, folder;
beforeEach(async () => {
  scratch = await mkdtemp(join(tmpdir(), "refloat-snapshot-"));
  folder = join(scratch, "new", "snapshot");
});
afterEach(() => rm(scratch, { recursive: true }));

const writeTwo = () => writeSnapshot(folder, [capture("west"), capture("north")]);
const namesIn = async (path) => (await readDump(path)).captures.map(({ name }) => name);
const edit = async (file, change) => writeFile(join(folder, file), change(await readFile(join(folder, file), "utf8")));

test("any name comes back, in its order, and stays inside the folder", async () => {
  const names = ["arn:aws:eks:eu-west-1:1:cluster/a", "a/b", "a:b", "A_B", "..", ".hidden", "東京", "x".repeat(300)];
  const captures = names.map((name) => capture(name, { context: name, apiHost: "hub.example.com" }));
  await writeSnapshot(folder, captures);
  expect((await readDump(folder)).captures).toEqual(captures);
  expect(await readdir(join(scratch, "new"))).toEqual(["snapshot"]);
  expect(new Set((await readdir(folder)).map((name) => name.toLowerCase())).size).toBe(names.length);
});

test("only its owner may read it", async () => {
  await writeTwo();
  for (const path of ["", ...(await readdir(folder, { recursive: true }))])
    expect((await stat(join(folder, path))).mode & 0o777).toBe(path.endsWith(".json") ? 0o600 : 0o700);
});

test("it goes into an empty folder, and never beside other files", async () => {
  await writeSnapshot(scratch, [capture("west")]);
  await expect(writeSnapshot(scratch, [capture("north")])).rejects.toThrow(/not empty/);
  await expect(writeSnapshot(join(scratch, "west/snapshot.json"), [capture("north")])).rejects.toThrow(/not a dir/);
  expect(await namesIn(scratch)).toEqual(["west"]);
});

test("a large management cluster is split, and needs every part", async () => {
  const status = { notes: Array(Math.ceil(CHARACTERS_PER_FILE / 2 / 10_000)).fill("x".repeat(10_000)) };
  const large = capture("west", {
    objects: objects
      .filter(({ kind }) => kind === "Machine")
      .slice(0, 3)
      .map((machine) => ({ ...machine, status })),
  });
  await writeSnapshot(folder, [large]);
  expect((await readDump(folder)).captures).toEqual([large]);
  await rm(join(folder, "west/objects-0002.json"));
  await expect(readDump(folder)).rejects.toThrow("west should have 3 objects, and has 2");
});

test("it may lie deeper, beside notes, and one management cluster may be picked out", async () => {
  await writeTwo();
  await writeFile(join(folder, "findings.json"), '{ "findings": [] }');
  expect(await namesIn(scratch)).toEqual(["west", "north"]);
  expect(await namesIn(`${folder}/north/`)).toEqual(["north"]);
});

test.each(["west", "north", "west/snapshot.json", "north/objects-0001.json"])(
  "it is refused without %s",
  async (path) => {
    await writeTwo();
    await rm(join(folder, path), { recursive: true });
    await expect(readDump(folder)).rejects.toThrow(/the snapshot is incomplete/);
  },
);

test.each(["snapshot.json", "objects-0001.json"])("it is refused if %s is cut short, or alone", async (name) => {
  await writeTwo();
  const file = join(folder, "west", name);
  await expect(readDump(file)).rejects.toThrow(/incomplete/);
  const text = await readFile(file, "utf8");
  for (const length of [0, 1, text.indexOf("\n") + 1, text.length >> 1, text.lastIndexOf("},") + 1, text.length - 2]) {
    await writeFile(file, text.slice(0, length));
    await expect(readDump(folder)).rejects.toThrow(/incomplete|not valid JSON/);
  }
});

test.each([
  ['"refloatSnapshot": 1', '"refloatSnapshot": 2', /a newer Refloat wrote this snapshot, in format 2/],
  ['"state": "listed"', '"state": "fine"', /snapshot.json: the snapshot is damaged at sight.kinds\[0\].state/],
  ['"state": "connected"', '"state": "connecting"', /damaged at sight.state/],
  ['"state": "connected"', '"state": "lost"', /damaged at sight.problem/],
  ['"capturedAt"', '"at"', /damaged at capturedAt/],
])("a header in which %s became %s is refused", async (before, after, message) => {
  await writeTwo();
  await edit("west/snapshot.json", (text) => text.replace(before, after));
  await expect(readDump(folder)).rejects.toThrow(message);
});

test("a field from a later release is passed over, and a name may be blanked by hand", async () => {
  await writeTwo();
  await edit("west/snapshot.json", (text) => text.replace("{", '{ "later": true,'));
  await edit("west/objects-0001.json", (text) => text.replaceAll("edge-1", "redacted"));
  expect((await readDump(folder)).captures[0].objects.map(({ metadata }) => metadata.name)).toContain("redacted");
});

test("a tool may save a time in another zone", async () => {
  await writeTwo();
  await edit("west/snapshot.json", (text) => text.replace("T12:00:00.123Z", "T17:30:00.123+05:30"));
  expect(await readFile(join(folder, "west/snapshot.json"), "utf8")).toContain("+05:30");
  expect((await readDump(folder)).captures[0].capturedAt).toBe(NOW + 123);
});

test("it is not mixed with other objects, or with another snapshot", async () => {
  await writeTwo();
  await writeFile(join(folder, "more.yaml"), JSON.stringify(objects[0]));
  await expect(readDump(folder)).rejects.toThrow(/more.yaml: holds objects that are not part of the snapshot/);
  await rm(join(folder, "more.yaml"));
  await writeSnapshot(join(scratch, "later"), [capture("west")]);
  await cp(join(scratch, "later/west/objects-0001.json"), join(folder, "west/objects-0001.json"));
  await expect(readDump(folder)).rejects.toThrow(/belongs to another snapshot/);
});
