import type { Logger } from "pino";
import { minutes, seconds } from "@/lib/kube/time";
import { Backoff } from "@/server/sources/live/backoff";
import { changesSince, type Change, type Outlook } from "./change";
import type { Occasion } from "./format";
import type { Ledger } from "./ledger";
import type { Receiver } from "./receiver";

const MOST_TRIES = 6;
const FIRST_RETRY = seconds(2);
/** After the last try. Nothing queues up meanwhile: the receiver then hears what is true by then. */
const REST = minutes(5);
/** A start skips a heartbeat that is rarer than this, so that restarts add none. */
const FREQUENT = minutes(5);

interface Parts {
  receiver: Receiver;
  ledger: Ledger;
  log: Pick<Logger, "info" | "warn" | "error">;
  measure: (result: "delivered" | "failed", isFailing: boolean) => void;
}

/** Brings one receiver up to date, at its own pace, so that one which is down delays no other. */
export class Channel {
  /** It has used up its tries, and taken nothing since. */
  isFailing = false;
  private readonly backoff = new Backoff(FIRST_RETRY);
  private failures = 0;
  private notBefore = 0;
  private repeatAt = 0;
  private lastBeat?: number;

  constructor(private readonly parts: Parts) {}

  /** Never rejects. */
  async tell(outlook: Outlook, occasion: Occasion): Promise<void> {
    if (occasion.now < this.notBefore) return;
    const { receiver, ledger, log } = this.parts;
    const { format } = receiver;
    const changes = changesSince(ledger.firing, outlook, receiver.minSeverity);
    const batch = changes.slice(0, format.batchSize);
    if (batch.length > 0) {
      if (!(await this.send(format.changes(batch, occasion)))) return;
      ledger.note(batch);
      const alerts = batch.map(({ status, finding }) => `${status} ${finding.id}`);
      log.info({ receiver: receiver.name, alerts }, "Alerts were sent");
    }
    if (await this.repeat(outlook, occasion)) await this.beat(occasion);
  }

  private async repeat({ open }: Outlook, occasion: Occasion): Promise<boolean> {
    const { receiver, ledger } = this.parts;
    const { format } = receiver;
    if (!format.repeatEvery || occasion.now < this.repeatAt) return true;
    const again = [...ledger.firing.values()].map((told): Change => {
      const latest = open.get(told.id) ?? { ...told, stale: true };
      return { status: "firing", finding: { ...latest, severity: told.severity }, told };
    });
    for (let start = 0; start < again.length; start += format.batchSize)
      if (!(await this.send(format.changes(again.slice(start, start + format.batchSize), occasion)))) return false;
    this.repeatAt = occasion.now + format.repeatEvery;
    return true;
  }

  /** By the wall clock, so that replicas agree on when one is due without storing it. */
  private async beat(occasion: Occasion): Promise<void> {
    const { heartbeat, format } = this.parts.receiver;
    if (!heartbeat) return;
    const beat = Math.floor(occasion.now / heartbeat);
    if (heartbeat > FREQUENT) this.lastBeat ??= beat;
    if (beat !== this.lastBeat && (await this.send(format.heartbeat(heartbeat, occasion)))) this.lastBeat = beat;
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
