import type { KindSyncStatus, ReadProblem } from "@/lib/kube/sync-status";
import { latest } from "@/lib/kube/time";
import { nextProblem, type RequestFailure } from "@/server/sources/live/client/api-error";
import { Deadline } from "../../deadline";

/** Trying again soon will not help with these, or has taken long enough already. */
const isLasting = ({ failure, status }: RequestFailure): boolean =>
  status === 403 || failure === "conversion-webhook" || failure === "timeout";

const NOT_WATCHING: RequestFailure = { failure: "timeout", message: "the watch ended, and has not been restored yet" };

/** Whether one reflector's objects are current. A routine failure is reported only once it outlasts a grace period. */
export class Freshness {
  state: KindSyncStatus["state"] = "loading";
  problem: ReadProblem | undefined;
  /** The reflector has neither succeeded nor failed since the start, or since the last outage. */
  isPending = true;

  private lastReadAt: number | undefined;
  private doubt: { since: number; failure: RequestFailure; grace: Deadline } | undefined;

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
  interrupt(failure?: RequestFailure, wait = 0): void {
    const doubt = (this.doubt ??= {
      since: Date.now(),
      failure: NOT_WATCHING,
      // A first list may be slow, and the kind does not count as listed until it ends.
      grace: new Deadline(this.grace, () => this.state === "listed" && fail()),
    });
    if (failure) doubt.failure = failure;
    const fail = (): void => {
      const first = { since: doubt.since, lastReadAt: this.lastReadAt };
      this.become("failed", nextProblem(this.problem, doubt.failure, first));
    };
    if ((failure && isLasting(failure)) || wait >= doubt.grace.left) fail();
  }

  /** The whole server is out of reach. */
  lose(outage: ReadProblem): void {
    // A quiet watch was current for as long as it was open and the server answered.
    const watchedUntil = outage.lastReadAt && Math.min(outage.lastReadAt, this.doubt?.since ?? Infinity);
    const lastReadAt = latest([this.lastReadAt, this.state === "listed" ? watchedUntil : undefined]);
    this.endDoubt();
    this.become("failed", this.problem ?? { ...outage, lastReadAt });
    this.isPending = true;
  }

  endDoubt(): void {
    this.doubt?.grace.cancel();
    this.doubt = undefined;
  }

  private become(state: KindSyncStatus["state"], problem: ReadProblem | undefined): void {
    if (state === this.state && problem === this.problem && !this.isPending) return;
    this.state = state;
    this.problem = problem;
    this.isPending = false;
    this.onChange();
  }
}
