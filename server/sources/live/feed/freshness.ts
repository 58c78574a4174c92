import type { KindSight, ReadFailure, ReadProblem } from "@/lib/kube/sight";
import { nextProblem, type Failure } from "../problem";

/** Trying again soon will not help with these, or has taken long enough already. */
const REPORTED_AT_ONCE: readonly ReadFailure[] = ["forbidden", "conversion-webhook", "timeout"];

const NOT_WATCHING: Failure = { failure: "timeout", message: "the watch ended, and has not been restored yet" };

/** Whether one feed's objects can be trusted. Routine trouble is kept quiet for a grace period, and never longer. */
export class Freshness {
  state: KindSight["state"] = "loading";
  problem: ReadProblem | undefined;
  /** It has neither succeeded nor failed since the start, or since the last outage. */
  isPending = true;

  private lastReadAt: number | undefined;
  private doubt: { since: number; failure: Failure; timer?: NodeJS.Timeout } | undefined;

  constructor(
    private readonly grace: number,
    private readonly onChange: () => void,
  ) {}

  /** Listed, and being watched. */
  confirm(): void {
    this.lastReadAt = Date.now();
    this.endDoubt();
    this.become("listed", undefined);
  }

  /** The watch ended or a request failed. The next try comes after `wait`. */
  interrupt(failure?: Failure, wait = 0): void {
    const doubt = (this.doubt ??= { since: Date.now(), failure: NOT_WATCHING });
    if (failure) doubt.failure = failure;
    const fail = () => {
      const first = { since: doubt.since, lastReadAt: this.lastReadAt };
      this.become("failed", nextProblem(this.problem, doubt.failure, first));
    };
    if (REPORTED_AT_ONCE.some((cause) => cause === failure?.failure)) fail();
    else if (Date.now() + wait - doubt.since > this.grace) fail();
    // No timer for a first list, which may be slow and vouches for nothing meanwhile.
    else if (this.state === "listed") doubt.timer ??= setTimeout(fail, this.grace);
  }

  /** The whole server is out of reach. */
  lose(outage: ReadProblem): void {
    const lastReadAt = this.state === "listed" ? (outage.lastReadAt ?? this.lastReadAt) : this.lastReadAt;
    this.endDoubt();
    this.become("failed", this.problem ?? { ...outage, lastReadAt });
    this.isPending = true;
  }

  endDoubt(): void {
    clearTimeout(this.doubt?.timer);
    this.doubt = undefined;
  }

  private become(state: KindSight["state"], problem: ReadProblem | undefined): void {
    if (state === this.state && problem === this.problem && !this.isPending) return;
    this.state = state;
    this.problem = problem;
    this.isPending = false;
    this.onChange();
  }
}
