import type { Logger } from "pino";
import { isFullyRead } from "@/lib/kube/sight";
import { seconds } from "@/lib/kube/time";
import { Jobs, whenSettled } from "@/server/fleet/background";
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
/** How often the sender looks at what the other replicas have sent, and whether one of them sees more. */
const REVIEW_INTERVAL = seconds(30);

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
  const ledgers = lines.map(({ ledger }) => ledger);
  const load = () => Promise.all(ledgers.map((ledger) => ledger.load()));
  const save = () => Promise.all(ledgers.map((ledger) => ledger.save()));
  const lease = new SenderLease(store.locks, load);
  const lookout = new Lookout(fleet, context.resolveAfter);
  const [sending, keeping] = [new Jobs(), new Jobs()];
  const warn = warnOf(log, "Alerts could not be kept up to date");
  const handOver = () => lease.release(() => sending.finish().then(save));

  const look = whenSettled(fleet, () => {
    if (!lease.isHeld) return;
    const now = Date.now();
    const outlook = lookout.look(
      ledgers.flatMap(({ firing }) => [...firing.values()]),
      now,
    );
    for (const { channel, ledger } of lines) {
      const record = () => keeping.start(ledger, () => ledger.save(), warn);
      sending.start(channel, () => channel.tell(outlook, { now, url }).then(record), warn);
    }
  });

  let reviewAt = Date.now() + REVIEW_INTERVAL;
  async function keepLease(): Promise<void> {
    const blindSpots = fleet.inventories.filter(({ sight }) => !isFullyRead(sight)).length;
    await lease.renew(blindSpots);
    // Also without the lease: what was sent before it was lost is for the new holder to end.
    await save();
    if (!lease.isHeld || Date.now() < reviewAt) return;
    reviewAt = Date.now() + REVIEW_INTERVAL;
    await ((await lease.hasBetterStandby(blindSpots)) ? handOver() : load());
  }

  const timer = setInterval(() => {
    if (fleet.isReady()) keeping.start(lease, keepLease, warn);
    metrics.setSender(lease.isHeld);
    fleet.setTrouble("alerts", lease.isHeld && lines.some(({ channel }) => channel.isFailing));
    look.request();
  }, INTERVAL);

  return async () => {
    clearInterval(timer);
    look.stop();
    await sending.finish();
    await keeping.finish();
    await handOver().catch((error: unknown) => log.warn({ err: error }, "Some alerts may be sent again"));
  };
}
