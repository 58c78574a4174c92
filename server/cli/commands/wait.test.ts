import { expect, test } from "vitest";
import type { Finding } from "@/lib/api/findings";
import type { ClusterProgress } from "@/lib/api/rollouts";
import { follow } from "./wait";

const progressOf = (cluster, state, fields = {}) => ({
  ...{ cluster, managementCluster: "m", at: "T", state, reason: "why", isDump: false, findings: [] },
  ...fields,
});

async function run(states: ClusterProgress["state"][], timeout = Infinity, findings: Partial<Finding>[] = []) {
  const lines: string[] = [];
  let looks = 0;
  const look = () => {
    const state = states[Math.min(looks++, states.length - 1)];
    return Promise.resolve({ clusters: [progressOf("a/b", state, { findings })], unread: [] });
  };
  const timing = { deadline: Date.now() + timeout, interval: 1, isSingle: true };
  const { status } = await follow(look, timing, (line) => lines.push(line));
  return { status, looks, lines };
}

test("a cluster that looks settled for a moment is not", async () => {
  expect(await run(["settled", "settled", "changing", "changing", "stuck"])).toEqual({
    status: 1,
    looks: 5,
    lines: ["T settled: why", "T changing: why", "T stuck: why"],
  });
});

test("it waits through a time in which nothing can be read", async () => {
  expect(await run(["changing", "unknown", "settled"])).toMatchObject({ status: 0, looks: 6 });
});

test("when the time is up, only a settled cluster passes", async () => {
  expect(await run(["unknown"], 0)).toMatchObject({ status: 2, looks: 1 });
  expect(await run(["settled"], 0)).toMatchObject({ status: 0 });
  expect(await run(["settled", "changing", "settled"], 0)).toMatchObject({ status: 2 });
});

test("a finding without a start must last, because a spec that was just applied looks like one", async () => {
  const undated = [{ sinceIsLowerBound: true }];
  expect(await run(["stuck", "stuck", "changing", "settled"], Infinity, undated)).toMatchObject({ status: 0 });
  expect(await run(["stuck"], Infinity, undated)).toMatchObject({ status: 1, looks: 30 });
});

/** Each look lists its clusters' states. The last is repeated. */
async function runAll(looks, { unread = [], deadline = Infinity } = {}) {
  const lines = [];
  const look = () => {
    const states = looks.length > 1 ? looks.shift() : looks[0];
    const clusters = states.map((it, index) => (typeof it === "string" ? progressOf(`a/${index}`, it) : it));
    return Promise.resolve({ clusters, unread });
  };
  const { status } = await follow(look, { deadline, interval: 1, isSingle: false }, (line) => lines.push(line));
  return { status, lines };
}

test("several clusters pass when all have", async () => {
  expect(
    await runAll([
      ["settled", "changing"],
      ["settled", "settled"],
    ]),
  ).toEqual({
    status: 0,
    lines: [
      "T a/0 in m: settled: why",
      "T a/1 in m: changing: why",
      "1 of 2 clusters settled",
      "T a/1 in m: settled: why",
      "2 of 2 clusters settled",
    ],
  });
  expect(await runAll([["settled", "unchecked"]])).toMatchObject({ status: 2 });
});

test("they fail at the first that is stuck, and its pending error was told at once", async () => {
  const times = { at: "2026-06-01T12:00:00Z", dueAt: "2026-06-01T12:03:00Z" };
  const failing = progressOf("a/1", "changing", { reason: "No quota", ...times });
  const { status, lines } = await runAll([
    ["changing", "changing"],
    ["changing", failing],
    ["changing", "stuck"],
  ]);
  expect(status).toBe(1);
  expect(lines).toContain("2026-06-01T12:00:00Z a/1 in m: changing: No quota. Pages in 3 min");
});

test("they do not pass while a management cluster may have more, or when there are none", async () => {
  const unread = [{ managementCluster: "far", problem: "it is unreachable" }];
  expect(await runAll([["settled"]], { unread, deadline: 0 })).toMatchObject({
    status: 2,
    lines: expect.arrayContaining(["1 of 1 cluster settled. far may have more: it is unreachable"]),
  });
  await expect(runAll([[]])).rejects.toThrow("No cluster matches");
});

test("it does not pass on a look from which a cluster has just gone missing", async () => {
  const [settled, slow] = [progressOf("a/b", "settled"), progressOf("a/c", "changing")];
  const looks = [...Array(5).fill([settled, slow]), [settled], [settled, progressOf("a/c", "stuck")]];
  const look = async () => ({ clusters: looks.shift(), unread: [] });
  expect(await follow(look, { deadline: Infinity, interval: 1, isSingle: false }, () => {})).toMatchObject({
    status: 1,
  });
});
