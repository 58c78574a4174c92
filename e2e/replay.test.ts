import { mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { minutes, timestamp } from "@/lib/kube/time";
import { runCli } from "./harness/cli";

const cwd = await mkdtemp(join(tmpdir(), "refloat-replay-"));
afterAll(() => rm(cwd, { recursive: true }));
const run = (...args) => runCli(args, { cwd });

const START = Date.parse("2026-06-01T12:00:00Z");
const at = (minute) => timestamp(START + minutes(minute));
const linesOf = (minute, type, objects, more = {}) =>
  objects.map((object) => `${JSON.stringify({ at: at(minute), type, object, ...more })}\n`).join("");

function clusterWith(breakIt = () => {}) {
  const draft = buildCluster({ release: "v1.10", now: START });
  breakIt(draft);
  return draft.objects;
}
const failed = clusterWith((draft) => leaveStaleFailure(draft, "\u001b[2Jwiped"));
const MENDED = linesOf(0, "ADDED", failed) + linesOf(20, "MODIFIED", clusterWith());

async function episodesOf(input, ...flags) {
  const { stdout } = await runCli(["replay", "-", "--output", "json", ...flags], { cwd, input });
  return JSON.parse(stdout).episodes;
}

test("prints what opened and closed, for a management cluster named after the file", async () => {
  await writeFile(join(cwd, "west.jsonl.gz"), gzipSync(MENDED));
  const { status, stdout, stderr } = await run("replay", "west.jsonl.gz", "--until", at(30));
  expect([status, stderr]).toEqual([1, ""]);
  expect(stdout.split("\n").map((line) => line.trim())).toEqual([
    `west: a recording, from ${at(0)} to ${at(30)}`,
    "",
    `${at(0)} opened WARNING The Cluster is marked Failed by an error that has since cleared: wiped`,
    "stale-failure on Cluster/retail/edge-1 in west",
    "Holds up retail/edge-1",
    expect.stringMatching(/^Since \S+Z or later$/),
    `${at(25)} closed stale-failure on Cluster/retail/edge-1 in west, after 25 min`,
    "",
    "1 finding and 0 advisories opened. Still open: 0.",
    "",
  ]);
});

test("text from a recording cannot steer the terminal", async () => {
  const input = linesOf(0, "ADDED", failed, { managementCluster: "\u001b[2Jwest" });
  const { stdout } = await runCli(["replay", "-"], { input });
  expect(stdout).toContain("[2Jwest");
  expect(stdout).not.toContain("\u001b");
});

test("lines after --until are not applied", async () => {
  expect(await episodesOf(MENDED, "--until", at(19))).toMatchObject([{ openedAt: at(0), closedAt: null }]);
  expect(await episodesOf(MENDED, "--until", at(26))).toMatchObject([{ openedAt: at(0), closedAt: at(25) }]);
});

test("time passes up to --until, with the configured patience", async () => {
  const draining = clusterWith((draft) => blockDrain(draft, draft.worker(), minutes(1)));
  const input = linesOf(0, "ADDED", draining);
  const config = { managementClusters: [{ name: "stdin", patience: { "drain-blocked": "4m" } }] };
  await writeFile(join(cwd, "config.yaml"), JSON.stringify(config));
  expect(await runCli(["replay", "-"], { input })).toMatchObject({ status: 0 });
  expect(await episodesOf(input, "--until", at(5), "--config", "config.yaml")).toMatchObject([
    { finding: { rule: "drain-blocked" }, openedAt: at(3), closedAt: null },
  ]);
});

test("a management cluster that joins later leaves the others' findings open", async () => {
  const input =
    linesOf(0, "ADDED", failed) + linesOf(5, "ADDED", clusterWith().slice(0, 1), { managementCluster: "east" });
  const episodes = (await episodesOf(input)).filter(({ finding }) => finding.rule === "stale-failure");
  expect(episodes).toMatchObject([{ finding: { managementCluster: "stdin" }, openedAt: at(0), closedAt: null }]);
});

test("a recording of dumps replays as they are checked, and is not diagnosed if its first state is cut off", async () => {
  await run("snapshot", "--demo", "--to", "demo");
  expect(await run("record", "--snapshot", "demo", "--to", "new/demo.jsonl")).toMatchObject({ status: 0, stderr: "" });
  expect((await stat(join(cwd, "new/demo.jsonl"))).mode & 0o777).toBe(0o600);
  const text = await readFile(join(cwd, "new/demo.jsonl"), "utf8");
  expect(new Set(text.match(/^\{"at":"[^"]+"/gm)).size).toBe(1);

  const { findings } = JSON.parse((await run("check", "--snapshot", "demo", "--output", "json")).stdout);
  expect(new Set(findings.map(({ managementCluster }) => managementCluster)).size).toBeGreaterThan(1);
  expect((await episodesOf(text)).map(({ finding }) => finding)).toEqual(findings);

  const input = text.slice(0, text.indexOf("\n", text.length / 2));
  expect(await runCli(["replay", "-"], { input })).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("ends within the first state of eu-"),
  });
});

test("record ends by itself for the demo, and never replaces a file", async () => {
  expect(await run("record", "--demo", "--to", "demo.gz")).toMatchObject({ status: 0, stderr: "" });
  const written = await readFile(join(cwd, "demo.gz"));
  expect(await run("record", "--demo", "--to", "demo.gz")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("demo.gz: already exists"),
  });
  expect((await readFile(join(cwd, "demo.gz"))).equals(written)).toBe(true);
});

test.each([
  [["replay", "absent.jsonl"], "", /absent.jsonl: no such file/],
  [["replay", "-"], `${linesOf(0, "ADDED", failed.slice(0, 1))}oops\n`, /standard input, line 2: not valid JSON/],
  [["replay", "-", "--until", at(-1)], linesOf(0, "ADDED", failed.slice(0, 1)), /begins at .*, after --until/],
  [["record", "--demo", "--to", "x", "--for", "soon"], "", /--for: expected a duration/],
  [["record", "--demo", "--to", "-"], "", /--to: expected a file/],
])("%j exits 2 and says why", async (args, input, message) => {
  const result = await runCli(args, { cwd, input });
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
