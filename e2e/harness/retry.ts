import { setTimeout as sleep } from "node:timers/promises";

/** Repeats `attempt` until it stops throwing. `giveUpOn` may throw to end the wait early. */
export async function retry<T>(attempt: () => Promise<T>, giveUpOn?: (error: unknown) => void): Promise<T> {
  const deadline = Date.now() + 120_000;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      giveUpOn?.(error);
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}
