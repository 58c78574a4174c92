import { expect, onTestFinished, test, vi } from "vitest";
import { Rounds } from "./rounds";

// Node 24 prints a warning about a negative delay, in the middle of the JSON log.
test("a fault that fell due during a round starts the next with a delay of zero", () => {
  vi.useFakeTimers();
  const setTimer = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => {
    setTimer.mockRestore();
    vi.useRealTimers();
  });
  const diagnosis = { isConsistent: true, isSettled: true, wakeAt: Date.now(), run() {} };
  new Rounds(diagnosis, () => {}).noteChange();
  vi.advanceTimersToNextTimer();
  expect(setTimer).toHaveBeenLastCalledWith(expect.any(Function), 0);
});
