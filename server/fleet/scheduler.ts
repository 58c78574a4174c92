import type { Logger } from "pino";
import { isDatabaseDown } from "@/lib/api/problem";
import type { Fleet } from "./fleet";

interface Timing {
  /** In milliseconds. */
  every: number;
  /** Waits until the diagnosis has ended a round, because one in progress lacks findings that still exist. */
  betweenRounds?: boolean;
  atOnce?: boolean;
  /** Runs a last time when the scheduler stops. */
  atStop?: boolean;
}

/** Runs a feature's work in the background. A job that is still running is not started again. */
export class Scheduler {
  isStopping = false;
  private readonly running = new Map<unknown, Promise<unknown>>();
  private readonly timers: NodeJS.Timeout[] = [];
  private readonly lastRuns: (() => void)[] = [];
  private readonly awaitingRound = new Set<() => void>();
  private readonly unsubscribe: () => void;

  constructor(
    private readonly fleet: Fleet,
    private readonly log: Pick<Logger, "warn">,
  ) {
    this.unsubscribe = fleet.subscribe(() => this.startAwaiting());
  }

  /** `failure` is what the log says if the work fails. Returns a function that runs the work out of turn. */
  repeat(failure: string, { every, betweenRounds, atOnce, atStop }: Timing, work: () => unknown): () => void {
    const start = () => this.start(failure, work, work);
    const run = () => {
      if (!betweenRounds) return start();
      this.awaitingRound.add(start);
      this.startAwaiting();
    };
    this.timers.push(setInterval(run, every));
    if (atStop) this.lastRuns.push(run);
    if (atOnce) run();
    return () => this.isStopping || run();
  }

  /** Runs the work once, unless a job with the same key is running. */
  start(failure: string, key: unknown, work: () => unknown): void {
    if (this.running.has(key)) return;
    const done = new Promise((resolve) => resolve(work())).catch((error: unknown) => {
      // An outage of the database is logged once, by `watchDatabase`, and not by each job at each try.
      if (!isDatabaseDown(error)) this.log.warn({ err: error }, failure);
    });
    this.running.set(
      key,
      done.finally(() => this.running.delete(key)),
    );
  }

  /** Waits for the running jobs, and for those that they start. */
  async finish(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running.values());
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    for (const timer of this.timers) clearInterval(timer);
    this.unsubscribe();
    await this.finish();
    for (const run of this.lastRuns.splice(0)) run();
    await this.finish();
  }

  private startAwaiting(): void {
    for (const start of this.awaitingRound)
      if (this.fleet.diagnosis.isConsistent && this.awaitingRound.delete(start)) start();
  }
}

/** Runs jobs one at a time and in order, so that an older state never overwrites a newer one. */
export class SerialQueue {
  private last: Promise<unknown> = Promise.resolve();

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.last.then(work);
    this.last = turn.catch(() => {});
    return turn;
  }

  async finish(): Promise<void> {
    await this.last;
  }
}
