import { BATCH, type Diagnosis } from "@/lib/diagnosis/diagnosis";
import { hours } from "@/lib/kube/time";

/** Diagnosis lets other work run after this many milliseconds. */
const SLICE = 30;

/** Runs a diagnosis soon after each change, and whenever a fault falls due. */
export class Rounds {
  /** When the oldest change came that the present round covers, and the oldest that waits for the next. */
  private inRoundSince?: number;
  private waitingSince?: number;
  private timer?: { firesAt: number; handle: NodeJS.Timeout };
  private isStopped = false;

  constructor(
    private readonly diagnosis: Diagnosis,
    /** Called after each slice of work. */
    private readonly afterWork: () => void,
  ) {}

  /** When the oldest change came that is not yet diagnosed. */
  get behindSince(): number | undefined {
    return this.inRoundSince ?? this.waitingSince;
  }

  noteChange(): void {
    this.waitingSince ??= Date.now();
    this.runAt(Date.now() + BATCH);
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer?.handle);
  }

  private runAt(at: number): void {
    const delay = Math.max(0, at - Date.now());
    // A timer goes by the monotonic clock. After a laptop's sleep it is not due, although the wall clock says so.
    const firesAt = performance.now() + delay;
    if (this.isStopped || (this.timer && this.timer.firesAt <= firesAt)) return;
    clearTimeout(this.timer?.handle);
    this.timer = { firesAt, handle: setTimeout(() => this.run(), delay) };
  }

  private run(): void {
    this.timer = undefined;
    const pauseAt = performance.now() + SLICE;
    if (this.diagnosis.isConsistent) [this.inRoundSince, this.waitingSince] = [this.waitingSince, undefined];
    this.diagnosis.run(Date.now(), () => performance.now() > pauseAt);
    if (this.diagnosis.isConsistent) this.inRoundSince = undefined;
    // Capped at an hour, because setTimeout overflows on a delay of more than 24 days.
    this.runAt(this.diagnosis.isSettled ? Math.min(this.diagnosis.wakeAt, Date.now() + hours(1)) : Date.now());
    this.afterWork();
  }
}
