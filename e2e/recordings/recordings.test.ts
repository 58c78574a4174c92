import { createReadStream, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Replay } from "@/lib/diagnosis/replay";
import { keyOf } from "@/lib/kube/identity";
import { seconds, timestamp } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";
import { readRecording } from "@/server/sources/recording/read-recording";
import { runCli } from "../harness/cli";

const SEED = 20261226;
/** Long enough after each recording's end for any vague finding to fall due. */
const UNTIL = "2026-12-26T12:00:00Z";

/** As "rule since opened closed". */
const EXPECTED = {
  "healthy-upgrade": [],
  "missing-secret-in-a-loop": ["missing-reference 10:05:55 10:10:55 10:32:29"],
  "nodes-never-join-in-a-loop": ["node-not-joined 10:10:18 10:30:36 10:48:37"],
  "reworded-node-fault": ["node-unhealthy 10:10:05 10:20:05 10:32:47"],
};

const pathOf = (name) => join(import.meta.dirname, `${name}.jsonl.gz`);

function openings(changes) {
  const replay = new Replay([], { rules: RULES, objectionTo });
  for (const change of changes) replay.apply(change);
  return replay.finish(Date.parse(UNTIL)).map(({ finding, openedAt }) => `${finding.id} ${openedAt}`);
}

/** Every line gets other words than the one before. A v1beta1 condition's time moves with its message. */
function reworded(changes, words) {
  return changes.map((change, index) => {
    const object = structuredClone(change.object);
    const message = words[index % words.length];
    if (object.kind === "Event") object.message = message;
    for (const condition of object.status?.conditions ?? []) if (condition.message) condition.message = message;
    for (const condition of object.status?.deprecated?.v1beta1?.conditions ?? [])
      if (condition.message) Object.assign(condition, { message, lastTransitionTime: timestamp(change.at) });
    return { ...change, object };
  });
}

function withPause(object, isPaused, at) {
  const copy = structuredClone(object);
  const condition = copy.status?.conditions?.find(({ type }) => type === "Paused");
  if (condition) Object.assign(condition, { status: isPaused ? "True" : "False", lastTransitionTime: timestamp(at) });
  if (copy.kind !== "Cluster") return copy;
  copy.spec.paused = isPaused;
  copy.metadata.managedFields = [
    { manager: "backup", time: timestamp(at), fieldsV1: { "f:spec": { "f:paused": {} } } },
  ];
  return copy;
}

/** Pauses the cluster from `from` to `to`, as a backup does. */
function paused(changes, from, to) {
  const present = new Map();
  const result = [];
  const marks = [from, to].map((at) => ({ at, isMark: true }));
  for (const change of [...marks, ...changes].sort((a, b) => a.at - b.at)) {
    const { at } = change;
    const edit = (object) => (at < from ? object : withPause(object, at < to, at < to ? from : to));
    if (change.isMark) {
      for (const last of present.values()) result.push({ ...last, at, type: "MODIFIED", object: edit(last.object) });
      continue;
    }
    if (change.type === "DELETED") present.delete(keyOf(change.object));
    else present.set(keyOf(change.object), change);
    result.push({ ...change, object: edit(change.object) });
  }
  return result;
}

test("every recording has its expected findings", () => {
  const names = readdirSync(import.meta.dirname).flatMap((file) => /(.+)\.jsonl\.gz$/.exec(file)?.[1] ?? []);
  expect(names.sort()).toEqual(Object.keys(EXPECTED));
});

describe.each(Object.entries(EXPECTED))("%s", (name, expected) => {
  test("opens and closes what it should, and no advisory comes and goes", async () => {
    const { stdout } = await runCli(["replay", pathOf(name), "--until", UNTIL, "--output", "json"]);
    const told = JSON.parse(stdout).episodes.filter(({ finding, closedAt }) => finding.severity !== "info" || closedAt);
    const timesOf = (...times) => times.map((time) => time?.slice(11, 19)).join(" ");
    expect(
      told.map(({ finding, openedAt, closedAt }) => `${finding.rule} ${timesOf(finding.since, openedAt, closedAt)}`),
    ).toEqual(expected);
  });

  test("reworded messages and a pause of seconds change no id and no opening time", async () => {
    const changes = [];
    const options = { defaultName: name, onWarning: expect.fail };
    for await (const change of readRecording(createReadStream(pathOf(name)), options)) changes.push(change);
    const original = openings(changes);
    // Half of the pauses cover the very moment at which a finding opens.
    const moments = [changes.at(-1).at, ...original.map((opening) => Date.parse(opening.split(" ")[1]))];
    const begin = changes[0].at + seconds(1);
    const start = fc.oneof(
      fc.integer({ min: begin, max: changes.at(-1).at }),
      fc.constantFrom(...moments.map((moment) => Math.max(begin, moment - seconds(1)))),
    );
    const words = fc.array(fc.lorem({ maxCount: 6 }), { minLength: 2, maxLength: 7 });
    fc.assert(
      fc.property(words, start, fc.integer({ min: seconds(2), max: seconds(50) }), (words, from, length) => {
        expect(openings(paused(reworded(changes, words), from, from + length))).toEqual(original);
      }),
      { seed: SEED, numRuns: 6, endOnFailure: true },
    );
  });
});
