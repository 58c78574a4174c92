import type { Logger } from "pino";
import { isFullyRead } from "@/lib/kube/sync-status";
import { seconds } from "@/lib/kube/time";
import { Jobs, whenSettled } from "@/server/fleet/background";
import type { Fleet } from "@/server/fleet/fleet";
import { warnOf } from "@/server/store/outage";
import type { Store } from "@/server/store/store";
import type { Metrics } from "../metrics/metrics";
import { AlertEvaluator } from "./alert-evaluator";
import { Channel } from "./channel";
import { NotificationLog } from "./notification-log";
import type { Receiver } from "./receiver";
import { SenderLease, SoleSender, type Lease } from "./sender-lease";

/** Slack takes one message a second. */
const INTERVAL = seconds(1);
/** How often the sender reloads what other replicas have sent, and checks whether one can read more of the fleet. */
const REVIEW_INTERVAL = seconds(30);

interface Context {
  fleet: Fleet;
  store: Store;
  log: Logger;
  metrics: Pick<Metrics, "forReceiver" | "setSender">;
  receivers: readonly Receiver[];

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
    const notificationLog = new NotificationLog(store.alerts, receiver.name);
    return {
      notificationLog,
      channel: new Channel({ receiver, notificationLog, log, measure: metrics.forReceiver(receiver.name) }),
    };
  });
  const logs = lines.map(({ notificationLog }) => notificationLog);
  const load = () => Promise.all(logs.map((notificationLog) => notificationLog.load()));
  const save = () => Promise.all(logs.map((notificationLog) => notificationLog.save()));
  const lease: Lease = store.isSoleSender ? new SoleSender(load) : new SenderLease(store.locks, load);
  const evaluator = new AlertEvaluator(fleet);
  const [sending, keeping] = [new Jobs(), new Jobs()];
  const warn = warnOf(log, "Alerts could not be kept up to date");
  const handOver = () => lease.release(() => sending.finish().then(save));

  const look = whenSettled(fleet, () => {
    if (!lease.isHeld) return;
    const now = Date.now();
    const alertStates = evaluator.look(
      logs.flatMap(({ firing }) => [...firing.values()]),
      now,
    );
    for (const { channel, notificationLog } of lines) {
      const record = () => keeping.start(notificationLog, () => notificationLog.save(), warn);
      sending.start(channel, () => channel.tell(alertStates, { now, url }).then(record), warn);
    }
  });

  let reviewAt = Date.now() + REVIEW_INTERVAL;
  async function keepLease(): Promise<void> {
    const unreadableSources = fleet.caches.filter(({ syncStatus }) => !isFullyRead(syncStatus)).length;
    await lease.renew(unreadableSources);
    // Saves even without the lease, so that its new holder can resolve the alerts that this replica sent.
    await save();
    if (!lease.isHeld || Date.now() < reviewAt) return;
    reviewAt = Date.now() + REVIEW_INTERVAL;
    await ((await lease.hasBetterStandby(unreadableSources)) ? handOver() : load());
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
