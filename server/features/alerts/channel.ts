import type { Logger } from "pino";
import { minutes, seconds } from "@/lib/kube/time";
import { Backoff } from "@/server/sources/live/timing";
import { changesSince, type AlertChange, type AlertStates } from "./alert";
import { GroupInterval, type SendContext } from "./format";
import type { NotificationLog } from "./notification-log";
import type { Receiver } from "./receiver";

const MOST_TRIES = 6;
const FIRST_RETRY = seconds(2);
/** After the last try. Nothing queues up meanwhile: the receiver then hears what is true by then. */
const REST = minutes(5);
/** A start skips a heartbeat that is rarer than this, so that restarts add none. */
const FREQUENT = minutes(5);

interface Parts {
  receiver: Receiver;
  notificationLog: NotificationLog;
  log: Pick<Logger, "info" | "warn" | "error">;
  measure: (result: "delivered" | "failed", isFailing: boolean) => void;
}

/** Brings one receiver up to date, at its own pace, so that one which is down delays no other. */
export class Channel {
  /** The receiver has used up its tries, and taken nothing since. */
  isFailing = false;
  private readonly backoff = new Backoff(FIRST_RETRY);
  private failures = 0;
  private notBefore = 0;
  private repeatAt = 0;
  private lastBeat?: number;
  private readonly groups: GroupInterval;

  constructor(private readonly parts: Parts) {
    this.groups = new GroupInterval(parts.receiver.format.groupInterval);
  }

  /** Never rejects. */
  async tell(alertStates: AlertStates, context: SendContext): Promise<void> {
    if (context.now < this.notBefore) return;
    const { receiver, notificationLog, log } = this.parts;
    const { format } = receiver;
    const changes = changesSince(notificationLog.firing, alertStates, receiver);
    const batch = this.groups.due(changes, context.now).slice(0, format.batchSize);
    if (batch.length > 0) {
      if (!(await this.send(format.changes(batch, context)))) return;
      notificationLog.note(batch);
      this.groups.note(batch, context.now);
      const alerts = batch.map(({ status, finding }) => `${status} ${finding.id}`);
      log.info({ receiver: receiver.name, alerts }, "Alerts were sent");
    }
    if (await this.repeat(alertStates, context)) await this.beat(context);
  }

  private async repeat({ open }: AlertStates, context: SendContext): Promise<boolean> {
    const { receiver, notificationLog } = this.parts;
    const { format } = receiver;
    if (!format.repeatEvery || context.now < this.repeatAt) return true;
    const again = [...notificationLog.firing.values()].map((told): AlertChange => {
      const latest = open.get(told.id) ?? { ...told, stale: true };
      return { status: "firing", finding: { ...latest, severity: told.severity, subject: told.subject }, told };
    });
    for (let start = 0; start < again.length; start += format.batchSize)
      if (!(await this.send(format.changes(again.slice(start, start + format.batchSize), context)))) return false;
    this.repeatAt = context.now + format.repeatEvery;
    return true;
  }

  /** By the wall clock, so that replicas agree on when one is due without storing it. */
  private async beat(context: SendContext): Promise<void> {
    const { heartbeat, format } = this.parts.receiver;
    if (!heartbeat) return;
    const beat = Math.floor(context.now / heartbeat);
    if (heartbeat > FREQUENT) this.lastBeat ??= beat;
    if (beat !== this.lastBeat && (await this.send(format.heartbeat(heartbeat, context)))) this.lastBeat = beat;
  }

  private async send(body: unknown): Promise<boolean> {
    const { receiver, log, measure } = this.parts;
    const failure = await receiver.send(body);
    this.isFailing = failure !== undefined && (this.isFailing || failure.isFinal || ++this.failures >= MOST_TRIES);
    measure(failure ? "failed" : "delivered", this.isFailing);
    if (!failure) {
      this.failures = 0;
      this.backoff.reset();
      return true;
    }
    const wait = this.isFailing ? REST : this.backoff.next(REST, failure.retryAfter);
    this.notBefore = Date.now() + wait;
    const fields = { receiver: receiver.name, cause: failure.cause, nextTryInSeconds: Math.round(wait / 1000) };
    log[this.isFailing ? "error" : "warn"](fields, "A receiver did not take its alerts");
    return false;
  }
}
