import type { Logger } from "pino";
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

  const jobs = new Jobs();
  const run = (job: object, work: () => Promise<unknown>) =>
    jobs.start(job, work, warnOf(log, "Alerts could not be kept up to date"));

  const look = whenSettled(fleet, () => {
    if (!lease.isHeld) return;
    const now = Date.now();
    const outlook = lookout.look(
      lines.flatMap(({ ledger }) => [...ledger.firing.values()]),
      now,
    );
    for (const { channel, ledger } of lines)
      run(channel, () => channel.tell(outlook, { now, url }).then(() => run(ledger, () => ledger.save())));
  });
  const timer = setInterval(() => {
    // A replica that is still reading leaves the lease to one that can see.
    if (fleet.isReady()) run(lease, () => lease.renew());
    metrics.setSender(lease.isHeld);
    fleet.setTrouble("alerts", lease.isHeld && lines.some(({ channel }) => channel.isFailing));
    look.request();
  }, INTERVAL);

  return async () => {
    clearInterval(timer);
    look.stop();
    await jobs.finish();
    if (!lease.isHeld) return;
    await Promise.all(lines.map(({ ledger }) => ledger.save()))
      .then(() => lease.release())
      .catch((error: unknown) => log.warn({ err: error }, "Some alerts may be sent again"));
  };
}
