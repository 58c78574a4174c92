import type { Fleet } from "./fleet";

/** Work in the background. A job that is still running is not started again. */
export class Jobs {
  private readonly running = new Map<unknown, Promise<unknown>>();

  start(job: unknown, work: () => Promise<unknown>, onError: (error: unknown) => void): void {
    if (this.running.has(job)) return;
    const done = work().catch(onError);
    this.running.set(
      job,
      done.finally(() => this.running.delete(job)),
    );
  }

  /** Also waits for the jobs that these start. */
  async finish(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running.values());
  }
}

/** Calls `work` at this interval, but not while the last call still runs. Returns its own clean-up, which waits for it. */
export function repeat(
  interval: number,
  work: () => Promise<unknown>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const jobs = new Jobs();
  const timer = setInterval(() => jobs.start(work, work, onError), interval);
  return () => {
    clearInterval(timer);
    return jobs.finish();
  };
}

/** Runs jobs one at a time and in order, so that an older state never overwrites a newer one. */
export class SerialQueue {
  private last: Promise<unknown> = Promise.resolve();

  take(work: () => Promise<void>): Promise<void> {
    const turn = this.last.then(work);
    this.last = turn.catch(() => {});
    return turn;
  }

  async finish(): Promise<void> {
    await this.last;
  }
}

/**
 * A diagnosis in progress lacks findings that still exist, so `request` calls `look` when the next round has ended.
 */
export function whenSettled(fleet: Fleet, look: () => void): { request: () => void; stop: () => void } {
  let isDue = false;
  function check(): void {
    if (!isDue || !fleet.diagnosis.isConsistent) return;
    isDue = false;
    look();
  }
  return {
    request() {
      isDue = true;
      check();
    },
    stop: fleet.subscribe(check),
  };
}
