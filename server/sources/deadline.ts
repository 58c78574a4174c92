const STEPS = 10;

/**
 * A timeout that counts only the time in which this process could have heard an answer. After a stall of our own, as
 * when the process is frozen or starved, a plain timer fires before the sockets are read and blames the other side.
 * This one advances in steps, and a step counts for its planned length however late it comes.
 */
export class Deadline {
  private stepsLeft = STEPS;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly time: number,
    onExpired: () => void,
  ) {
    this.timer = setInterval(() => {
      if (--this.stepsLeft > 0) return;
      this.cancel();
      onExpired();
    }, time / STEPS);
  }

  /** In place of `AbortSignal.timeout`. Like that, it keeps no process alive. */
  static signal(time: number): AbortSignal {
    const controller = new AbortController();
    new Deadline(time, () => controller.abort()).timer.unref();
    return controller.signal;
  }

  /** In milliseconds, rounded up to a whole step. */
  get left(): number {
    return (this.time * this.stepsLeft) / STEPS;
  }

  cancel(): void {
    clearInterval(this.timer);
  }
}
