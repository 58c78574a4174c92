import { expect, test } from "vitest";
import type { Finding } from "@/lib/api/findings";
import type { ClusterProgress } from "@/lib/api/rollouts";
import { follow } from "./wait";

async function run(states: ClusterProgress["state"][], timeout = Infinity, findings: Partial<Finding>[] = []) {
  const lines: string[] = [];
  let looks = 0;
  const look = () => {
    const state = states[Math.min(looks++, states.length - 1)];
    return Promise.resolve({ cluster: "a/b", at: "T", state, reason: "why", isDump: false, findings });
  };
  const { status } = await follow(look, { deadline: Date.now() + timeout, interval: 1 }, (line) => lines.push(line));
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
