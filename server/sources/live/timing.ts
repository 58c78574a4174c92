import { setTimeout as sleep } from "node:timers/promises";
import { minutes, seconds } from "@/lib/kube/time";

/** In milliseconds. */
export interface Timing {
  heartbeatInterval: number;
  heartbeatDeadline: number;
  /** For one page of a list. Above the 30 s after which the server gives up on a conversion webhook, and says so. */
  requestDeadline: number;
  /** For a credentials plugin. */
  credentialsDeadline: number;
  /** The server is asked to end each watch after this long, or up to half as long again. */
  watchLength: number;
  /** A watch that is this much overdue has hung. */
  watchOverdue: number;
  /** A watch that stays open this long works. */
  watchSteady: number;
  /** How long a kind may reconnect, relist or be throttled before it is reported as failed. */
  grace: number;
  firstRetry: number;
  /** The longest wait before trying an unreachable server again. */
  reconnectLimit: number;
  /** The longest wait before trying a failed kind, or refused credentials, again. */
  retryLimit: number;
  /** Where CRDs cannot be watched. */
  discoveryInterval: number;
  /** For all of a fresh read of one namespace. */
  namespaceDeadline: number;
  /** For all of a fresh read of everything. */
  everythingDeadline: number;
  /** For a small request that a remedy should not wait long for. */
  probeDeadline: number;
  /** Above the 34 s after which the server gives up on a write, and says so. */
  writeDeadline: number;
}

export const DEFAULT_TIMING: Timing = {
  heartbeatInterval: seconds(5),
  heartbeatDeadline: seconds(15),
  requestDeadline: seconds(45),
  credentialsDeadline: seconds(30),
  watchLength: seconds(60),
  watchOverdue: seconds(10),
  watchSteady: seconds(1),
  grace: seconds(10),
  firstRetry: 250,
  reconnectLimit: seconds(2),
  retryLimit: seconds(30),
  discoveryInterval: seconds(60),
  namespaceDeadline: seconds(40),
  everythingDeadline: seconds(120),
  probeDeadline: seconds(10),
  writeDeadline: seconds(40),
};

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
