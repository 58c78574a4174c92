import { pino } from "pino";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { seconds } from "@/lib/kube/time";
import { Fleet } from "./fleet";
import { watchDatabase } from "./watch-database";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function watch(ping = async () => {}) {
  const fleet = new Fleet([]);
  let fail;
  const onOutage = (listener) => ((fail = listener), () => {});
  const stop = watchDatabase({ ping, onOutage }, fleet, pino({ level: "silent" }));
  onTestFinished(() => void stop());
  const isDownAfter = (time) => vi.advanceTimersByTimeAsync(time).then(() => fleet.troubles.database !== undefined);
  return { fail, isDownAfter };
}

test("the database is down for as long as any write fails, even if the ping is stored", async () => {
  const { fail, isDownAfter } = watch();
  expect(await isDownAfter(seconds(2))).toBe(false);
  for (let round = 0; round < 3; round++) {
    fail(new Error("database or disk is full"));
    expect([await isDownAfter(0), await isDownAfter(seconds(5))]).toEqual([true, true]);
  }
  expect(await isDownAfter(seconds(2))).toBe(false);
});

test("so is one that never answers", async () => {
  const { isDownAfter } = watch(() => new Promise(() => {}));
  expect([await isDownAfter(seconds(5)), await isDownAfter(seconds(1))]).toEqual([false, true]);
});
