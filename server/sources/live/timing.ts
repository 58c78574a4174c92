import { setTimeout as sleep } from "node:timers/promises";
import { minutes, seconds } from "@/lib/kube/time";

/** In milliseconds. */
export const DEFAULT_TIMING = {
  heartbeatInterval: seconds(5),
  heartbeatDeadline: seconds(15),
  /** For one page of a list. Above the 30 s after which the server gives up on a conversion webhook, and says so. */
  requestDeadline: seconds(45),
  /** For a credentials plugin. */
  credentialsDeadline: seconds(30),
  /** The server is asked to end each watch after this long, or up to half as long again. */
  watchLength: seconds(60),
  /** A watch that is this much overdue has hung. */
  watchOverdue: seconds(10),
  /** A watch that stays open this long works. */
  watchSteady: seconds(1),
  /** How long a kind may reconnect, relist or be throttled before it is reported as failed. */
  grace: seconds(10),
  firstRetry: 250,
  /** The longest wait before trying an unreachable server again. */
  reconnectLimit: seconds(2),
  /** The longest wait before trying a failed kind, or refused credentials, again. */
  retryLimit: seconds(30),
  /** Where CRDs cannot be watched. */
  discoveryInterval: seconds(60),
  /** For all of a fresh read of one namespace. */
  namespaceDeadline: seconds(40),
  /** For all of a fresh read of everything. */
  everythingDeadline: seconds(120),
  /** For a small request that a remedy should not wait long for. */
  probeDeadline: seconds(10),
  /** Above the 34 s after which the server gives up on a write, and says so. */
  writeDeadline: seconds(40),
};

export type Timing = typeof DEFAULT_TIMING;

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
