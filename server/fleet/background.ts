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

/**
 * Half a diagnosis lacks findings that are still there, and a busy fleet is settled only for moments. So each
 * `request` calls `look` at the next of them.
 */
export function whenSettled(fleet: Fleet, look: () => void): { request: () => void; stop: () => void } {
  let isDue = false;
  function check(): void {
    if (!isDue || !fleet.diagnosis.isSettled) return;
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
