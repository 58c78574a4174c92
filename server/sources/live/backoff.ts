import { setTimeout as sleep } from "node:timers/promises";
import { minutes } from "@/lib/kube/time";

const MAX_RETRY_AFTER = minutes(5);

/** Waits that double up to a limit, with jitter so that kinds which failed together do not retry together. */
export class Backoff {
  private attempts = 0;

  constructor(private readonly first: number) {}

  next(limit: number, retryAfter = 0): number {
    const step = Math.min(limit, this.first * 2 ** this.attempts++);
    const jitter = (Math.random() * step) / 2;
    return Math.max(step / 2, Math.min(retryAfter, MAX_RETRY_AFTER)) + jitter;
  }

  reset(): void {
    this.attempts = 0;
  }
}

/** Ends early, and quietly, on abort. */
export const pause = (time: number, signal: AbortSignal): Promise<void> =>
  sleep(time, undefined, { signal }).catch(() => {});
