import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { outage } from "@/server/store/outage";
import { Scheduler } from "./scheduler";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start() {
  let publish;
  const fleet = { diagnosis: { isConsistent: true }, subscribe: (listener) => ((publish = listener), () => {}) };
  const warn = vi.fn();
  return { fleet, warn, scheduler: new Scheduler(fleet, { warn }), publish: () => publish() };
}

test("a slow job never overlaps itself, and a stop waits for it and runs it a last time", async () => {
  const { scheduler } = start();
  const work = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 2500)));
  const runNow = scheduler.repeat("Failed", { every: 1000, atStop: true }, work);
  await vi.advanceTimersByTimeAsync(4000);
  expect(work).toHaveBeenCalledTimes(2);
  await Promise.all([scheduler.stop(), vi.advanceTimersByTimeAsync(10_000)]);
  runNow();
  expect(work).toHaveBeenCalledTimes(3);
});

test("a job between rounds waits for the round's end, and then runs once", async () => {
  const { fleet, scheduler, publish } = start();
  const work = vi.fn();
  fleet.diagnosis.isConsistent = false;
  scheduler.repeat("Failed", { every: 1000, betweenRounds: true }, work);
  await vi.advanceTimersByTimeAsync(3000);
  publish();
  expect(work).not.toHaveBeenCalled();
  fleet.diagnosis.isConsistent = true;
  publish();
  await scheduler.finish();
  publish();
  expect(work).toHaveBeenCalledTimes(1);
});

test("a failure is logged and ends nothing, and an outage of the database is left to its own watch", async () => {
  const { scheduler, warn } = start();
  scheduler.repeat("Thrown", { every: 1000 }, () => JSON.parse("{"));
  scheduler.repeat("Down", { every: 1000 }, () => Promise.reject(outage("gone")));
  await vi.advanceTimersByTimeAsync(2000);
  expect(warn.mock.calls.map(([, message]) => message)).toEqual(["Thrown", "Thrown"]);
});
