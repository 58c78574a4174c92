import type { Logger } from "pino";
import { seconds } from "@/lib/kube/time";
import type { Fleet } from "@/server/fleet/fleet";
import { warnOf } from "@/server/store/outage";
import type { Store } from "@/server/store/store";
import type { Metrics } from "../metrics/metrics";
import { Channel } from "./channel";
import { Ledger } from "./ledger";
import { Lookout } from "./lookout";
import type { Receiver } from "./receiver";
import { SenderLease } from "./sender-lease";

/** Slack takes one message a second. */
const INTERVAL = seconds(1);

interface Context {
  fleet: Fleet;
  store: Store;
  log: Logger;
  metrics: Pick<Metrics, "forReceiver" | "setSender">;
  receivers: readonly Receiver[];
  resolveAfter: number;
  url: string;
}

/** Returns its own clean-up, which hands over to another replica at once. */
export function startAlerts(context: Context): () => Promise<void> {
  const { fleet, store, log, metrics, receivers, url } = context;
  if (receivers.length === 0) return async () => {};
  if (!fleet.sources.some(({ mode }) => mode === "live")) {
    log.warn("Dumps and the demo send no alerts. `refloat test-alerts` tries the receivers");
    return async () => {};
  }

  const lines = receivers.map((receiver) => {
    const ledger = new Ledger(store.alerts, receiver.name);
    return { ledger, channel: new Channel({ receiver, ledger, log, measure: metrics.forReceiver(receiver.name) }) };
  });
  const lease = new SenderLease(store.locks, () => Promise.all(lines.map(({ ledger }) => ledger.load())));
  const lookout = new Lookout(fleet, context.resolveAfter);

  const running = new Map<object, Promise<unknown>>();
  function runAlone(what: object, work: () => Promise<unknown>): void {
    if (running.has(what)) return;
    const done = work().catch(warnOf(log, "Alerts could not be kept up to date"));
    running.set(
      what,
      done.finally(() => running.delete(what)),
    );
  }
  const save = (ledger: Ledger) => runAlone(ledger, () => ledger.save());

  // A busy fleet is settled only for moments, so a look that is due waits for the next of them.
  let isLookDue = false;
  function look(): void {
    if (!isLookDue || !lease.isHeld || !fleet.diagnosis.isSettled) return;
    isLookDue = false;
    const now = Date.now();
    const outlook = lookout.look(
      lines.flatMap(({ ledger }) => [...ledger.firing.values()]),
      now,
    );
    for (const { channel, ledger } of lines)
      runAlone(channel, () => channel.tell(outlook, { now, url }).then(() => save(ledger)));
  }

  const unsubscribe = fleet.subscribe(look);
  const timer = setInterval(() => {
    // A replica that is still reading leaves the lease to one that can see.
    if (fleet.isReady()) runAlone(lease, () => lease.renew());
    metrics.setSender(lease.isHeld);
    fleet.setTrouble("alerts", lease.isHeld && lines.some(({ channel }) => channel.isFailing));
    isLookDue = true;
    look();
  }, INTERVAL);

  return async () => {
    clearInterval(timer);
    unsubscribe();
    while (running.size > 0) await Promise.all(running.values());
    if (!lease.isHeld) return;
    await Promise.all(lines.map(({ ledger }) => ledger.save()))
      .then(() => lease.release())
      .catch((error: unknown) => log.warn({ err: error }, "Some alerts may be sent again"));
  };
}
