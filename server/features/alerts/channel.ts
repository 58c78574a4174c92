import type { Logger } from "pino";
import { minutes, seconds } from "@/lib/kube/time";
import { Backoff } from "@/server/sources/live/timing";
import { changesSince, type AlertChange, type AlertStates } from "./alert";
import { GroupInterval, type SendContext } from "./format";
import type { NotificationLog } from "./notification-log";
import type { Receiver, Undelivered } from "./receiver";

const MOST_TRIES = 6;
const FIRST_RETRY = seconds(2);
/** The rest after the last try. Nothing queues up meanwhile: the receiver then hears what is true by then. */
const REST = minutes(5);
/** A start skips a heartbeat that is rarer than this, so that restarts add none. */
const FREQUENT = minutes(5);

/** When to try again something that has failed. */
class Retry {
  notBefore = 0;
  private failures = 0;
  private readonly backoff = new Backoff(FIRST_RETRY);

  get isExhausted(): boolean {
    return this.failures >= MOST_TRIES;
  }

  fail({ isFinal, retryAfter }: Undelivered): void {
    this.failures += isFinal ? MOST_TRIES : 1;
    this.notBefore = Date.now() + (this.isExhausted ? REST : this.backoff.next(REST, retryAfter));
  }

  reset(): void {
    this.notBefore = this.failures = 0;
    this.backoff.reset();
  }
}

/** Finds how many alerts a receiver takes at once. It halves after a refusal, and grows slowly after a delivery. */
class BatchSize {
  value: number;

  constructor(private readonly most: number) {
    this.value = most;
  }

  adjust(sent: number, failure: Undelivered | undefined): void {
    if (!failure) this.value = Math.min(this.most, Math.ceil(this.value * 1.25));
    else if (failure.kind === "refused") this.value = Math.ceil(sent / 2);
  }
}

/** A held alert that ends, or changes its severity, is news again. */
const keyOf = ({ status, finding }: AlertChange): string => `${status} ${finding.severity} ${finding.id}`;

interface Parts {
  receiver: Receiver;
  notificationLog: NotificationLog;
  log: Pick<Logger, "info" | "warn" | "error">;
  measure: (result: "delivered" | "failed", isFailing: boolean) => void;
}

/**
 * Brings one receiver up to date, at its own pace, so that one which is down delays no other. An alert that the
 * receiver refuses, or does not answer for, is held and tried again apart from the rest, so that it delays none.
 */
export class Channel {
  /** Some tries are used up. It stays so until the receiver takes a request, and no held alert is out of tries. */
  isFailing = false;
  /** While the receiver is unavailable, everything waits for this. */
  private readonly availability = new Retry();
  /** Shared by all alerts that got no answer, because the receiver may have them, and each repeat may page someone. */
  private readonly unanswered = new Retry();
  private readonly heartbeats = new Retry();
  /** The held alerts by `keyOf`, the one that has waited longest first. */
  private readonly held = new Map<string, Retry>();
  private readonly newsSize: BatchSize;
  private readonly retrySize: BatchSize;
  private readonly renewalSize: BatchSize;
  private readonly groups: GroupInterval;
  private unrenewed: string[] = [];
  private renewAt = 0;
  private probeAt = 0;
  private lastBeat?: number;

  constructor(private readonly parts: Parts) {
    const { batchSize, groupInterval } = parts.receiver.format;
    this.newsSize = new BatchSize(batchSize);
    this.retrySize = new BatchSize(batchSize);
    this.renewalSize = new BatchSize(batchSize);
    this.groups = new GroupInterval(groupInterval);
  }

  /** Sends the receiver whatever is due. Never rejects. */
  async tell(alertStates: AlertStates, context: SendContext): Promise<void> {
    const { receiver, notificationLog } = this.parts;
    const { now } = context;
    if (now < this.availability.notBefore) return;
    const changes = changesSince(notificationLog.firing, alertStates, receiver);
    const byKey = new Map(changes.map((change) => [keyOf(change), change]));
    for (const key of this.held.keys()) if (!byKey.has(key)) this.held.delete(key);
    const news = this.groups.due(changes, now).filter((change) => !this.held.has(keyOf(change)));
    const retries = [...this.held].flatMap(([key, { notBefore }]) => (now < notBefore ? [] : (byKey.get(key) ?? [])));

    for (const step of [
      () => this.sendChanges(news, this.newsSize, context),
      () => this.sendChanges(retries, this.retrySize, context),
      () => this.renew(alertStates, changes, context),
      () => this.beat(context),
      () => this.probe(context),
    ]) {
      const failure = await step();
      if (failure && failure.kind !== "refused") return;
    }
  }

  private async sendChanges(changes: AlertChange[], size: BatchSize, context: SendContext) {
    const { receiver, notificationLog, log } = this.parts;
    const batch = changes.slice(0, size.value);
    const [first] = batch;
    if (!first) return;
    const failure = await receiver.send(receiver.format.changes(batch, context));
    size.adjust(batch.length, failure);
    const alerts = batch.map(({ status, finding }) => `${status} ${finding.id}`);
    if (!failure) {
      for (const change of batch) this.held.delete(keyOf(change));
      // A heartbeat or a renewal does not do this, or an alert that never gets an answer would repeat for ever.
      this.unanswered.reset();
      notificationLog.note(batch);
      this.groups.note(batch, context.now);
      log.info({ receiver: receiver.name, alerts }, "Alerts were sent");
    } else if (failure.kind === "unanswered") {
      notificationLog.noteUnconfirmed(batch);
      this.hold(batch, this.unanswered, failure);
      this.retrySize.value = 1;
    } else if (failure.kind === "refused" && batch.length === 1) {
      const own = this.held.get(keyOf(first));
      this.hold(batch, own && own !== this.unanswered ? own : new Retry(), failure);
    }
    return this.report(failure, { alerts });
  }

  private hold(batch: AlertChange[], retry: Retry, failure: Undelivered): void {
    retry.fail(failure);
    for (const key of batch.map(keyOf)) {
      this.held.delete(key);
      this.held.set(key, retry);
    }
  }

  /** A renewal that fails by itself, or gets no answer, waits for the next round. */
  private async renew({ open }: AlertStates, changes: AlertChange[], context: SendContext) {
    const { receiver, notificationLog } = this.parts;
    const { format } = receiver;
    if (format.repeatEvery && this.unrenewed.length === 0 && context.now >= this.renewAt) {
      this.unrenewed = [...notificationLog.firing.keys()];
      this.renewAt = context.now + format.repeatEvery;
    }
    const ids = this.unrenewed.splice(0, this.renewalSize.value);
    const changing = new Set(changes.map(({ finding }) => finding.id));
    const batch = ids.flatMap((id): AlertChange[] => {
      const told = notificationLog.firing.get(id);
      if (!told || changing.has(id)) return [];
      const latest = open.get(id) ?? { ...told, stale: true };
      return [{ status: "firing", finding: { ...latest, severity: told.severity, subject: told.subject }, told }];
    });
    if (batch.length === 0) return;
    const failure = await receiver.send(format.changes(batch, context));
    this.renewalSize.adjust(batch.length, failure);
    if (failure?.kind === "unavailable" || (failure?.kind === "refused" && batch.length > 1))
      this.unrenewed.unshift(...ids);
    return this.report(failure);
  }

  /** Sends a heartbeat if one is due by the wall clock, so that replicas agree on that without storing it. */
  private async beat(context: SendContext) {
    const { receiver } = this.parts;
    const { heartbeat, format } = receiver;
    if (!heartbeat || context.now < this.heartbeats.notBefore) return;
    const beat = Math.floor(context.now / heartbeat);
    if (heartbeat > FREQUENT) this.lastBeat ??= beat;
    if (beat === this.lastBeat) return;
    const failure = await receiver.send(format.heartbeat(heartbeat, context));
    if (!failure) {
      this.lastBeat = beat;
      this.heartbeats.reset();
    } else if (failure.kind !== "unavailable") this.heartbeats.fail(failure);
    return this.report(failure);
  }

  /** Where nothing is left to send, only this shows that a failing receiver is well again. */
  private async probe(context: SendContext) {
    const { receiver } = this.parts;
    if (!this.isFailing || this.held.size > 0 || this.heartbeats.isExhausted || context.now < this.probeAt) return;
    return this.report(await receiver.send(receiver.format.probe(context)));
  }

  /** Takes note of how any request fared, and returns its failure. */
  private report(failure: Undelivered | undefined, fields = {}): Undelivered | undefined {
    const { receiver, log, measure } = this.parts;
    if (failure?.kind === "unavailable") this.availability.fail(failure);
    if (failure) this.probeAt = Date.now() + REST;
    else this.availability.reset();
    if (!failure && this.held.size === 0) this.unanswered.reset();

    const retries = [this.availability, this.heartbeats, ...this.held.values()];
    this.isFailing = (this.isFailing && failure !== undefined) || retries.some(({ isExhausted }) => isExhausted);
    measure(failure ? "failed" : "delivered", this.isFailing);
    if (failure) {
      const details = { receiver: receiver.name, cause: failure.cause, ...fields };
      log[this.isFailing ? "error" : "warn"](details, "A receiver did not take its alerts");
    }
    return failure;
  }
}
