import type { ReadFailure } from "@/lib/kube/sync-status";
import type { ApiClient } from "./client/api-client";
import { asApiError, type ApiError } from "./client/api-error";
import { Backoff, pause, type Timing } from "./timing";

/** Without etcd, watches stay open and silent. While it starts, a server refuses what it will soon allow. */
const CANNOT_SERVE = /\[-\](etcd|poststarthook)/;

/** Retrying these runs a plugin, or fills an audit log. */
const RETRIED_SLOWLY: readonly ReadFailure[] = ["credentials", "unauthorized"];

/** Asks the server, cheaply and often, whether it is there. Watches cannot tell, because a healthy one is silent. */
export class Heartbeat {
  private readonly running = new AbortController();
  private resting = new AbortController();
  private isFailing = false;

  constructor(
    private readonly client: ApiClient,
    private readonly timing: Timing,
    /** The path of a collection that is being watched, if there is one. */
    private readonly watchedPath: () => string | undefined,
    private readonly onBeat: (error: ApiError | undefined) => void,
  ) {}

  start(): void {
    void this.run(this.running.signal);
  }

  /** Brings the next beat forward. */
  hurry(): void {
    if (!this.isFailing) this.resting.abort();
  }

  stop(): void {
    this.running.abort();
    this.resting.abort();
  }

  private async run(signal: AbortSignal): Promise<void> {
    const { firstRetry, heartbeatInterval, reconnectLimit, retryLimit } = this.timing;
    const backoff = new Backoff(firstRetry);

    while (!signal.aborted) {
      this.resting = new AbortController();
      let error = await this.probe(signal);
      // An outage costs a relist of everything, so one quick failure is not enough.
      if (error && !this.isFailing && error.failure !== "timeout" && error.failure !== "credentials") {
        await pause(Math.max(firstRetry, Math.min(error.retryAfter, heartbeatInterval)), signal);
        error = await this.probe(signal);
      }
      if (signal.aborted) return;

      // A server that throttles is reachable. The reflectors report it if that keeps them from reading.
      const isThrottled = error?.status === 429;
      this.isFailing = error !== undefined;
      this.onBeat(isThrottled ? undefined : error);

      if (error) {
        const limit = RETRIED_SLOWLY.includes(error.failure) ? retryLimit : reconnectLimit;
        await pause(backoff.next(limit, Math.min(error.retryAfter, heartbeatInterval)), signal);
      } else {
        backoff.reset();
        await pause(firstRetry, signal);
        await pause(Math.max(0, heartbeatInterval - firstRetry), this.resting.signal);
      }
    }
  }

  private async probe(signal: AbortSignal): Promise<ApiError | undefined> {
    const ask = (path: string, query?: Record<string, string>) =>
      this.client
        .bytes({ path, query, deadline: this.timing.heartbeatDeadline, signal })
        .then(() => undefined, asApiError);

    const error = await ask("/readyz");
    if (error?.status === undefined || error.status === 401 || error.status === 429) return error;
    // A gateway may hide /readyz, and most of its checks do not matter to a reader.
    if (!CANNOT_SERVE.test(error.message)) return ask("/api");
    // The check of etcd also fails when that is only slow. A list without a version goes to etcd, and so decides.
    const path = this.watchedPath();
    const failure = path ? await ask(path, { limit: "1" }) : error;
    return failure && failure.status !== 429 ? error : failure;
  }
}
