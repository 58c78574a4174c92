import type { Finding } from "@/lib/api/findings";
import { disproved } from "@/lib/diagnosis/absence";
import { isFullyRead } from "@/lib/kube/sync-status";
import { minutes, seconds } from "@/lib/kube/time";
import { findingMatcher } from "@/lib/lists/labels";
import { markSilenced } from "@/lib/silences/silences";
import type { Metrics } from "@/server/features/metrics/metrics";
import type { Context } from "@/server/features/operation";
import type { Fleet } from "@/server/fleet/fleet";
import { Scheduler } from "@/server/fleet/scheduler";
import { toAlert, type AlertStates } from "./alert";
import { Channel } from "./channel";
import { AlertTable, NotificationLog } from "./notification-log";
import type { Receiver } from "./receiver";
import { SenderLease, SoleSender, type Lease } from "./sender-lease";

/** During a rolling update, replicas may watch different management clusters. This outlasts that. */
const UNWATCHED_AFTER = minutes(15);

/** Tells the receivers which findings are open, and which have ended. */
export class AlertEvaluator {
  private unwatchedSince = new Map<string, number>();

  constructor(private readonly fleet: Fleet) {}

  /** The state of every alert. Call this only between two rounds of the diagnosis. */
  look(firing: readonly Finding[], now: number): AlertStates {
    const { fleet } = this;
    const isWatched = ({ managementCluster, rule }: Finding) =>
      fleet.isLive(managementCluster) && fleet.diagnosis.reports(rule);
    const findings = markSilenced(fleet.diagnosis.findings(), fleet.records.silenceOfFinding).filter(isWatched);
    const open = new Map(findings.map((finding) => [finding.id, toAlert(fleet.diagnosis, fleet.display, finding)]));
    const unlisted = firing.filter(({ id }) => !open.has(id));
    const unwatched = unlisted.filter((finding) => !isWatched(finding)).map(({ id }) => id);
    this.unwatchedSince = new Map(unwatched.map((id) => [id, this.unwatchedSince.get(id) ?? now]));
    const ended = [
      ...disproved(fleet.diagnosis, unlisted.filter(isWatched)).map((id) => ({ id, status: "resolved" as const })),
      ...[...this.unwatchedSince].flatMap(([id, since]) =>
        now - since >= UNWATCHED_AFTER ? { id, status: "unwatched" as const } : [],
      ),
    ];
    // While the database is down no alert ends: the next process would think it still firing, and miss its return.
    return {
      open,
      ended: new Map(fleet.troubles.database ? [] : ended.map(({ id, status }) => [id, status])),
      matcherFor: (labelSelector) => findingMatcher(fleet.diagnosis, labelSelector),
    };
  }
}

/** Slack takes one message a second. */
const INTERVAL = seconds(1);
/** How often the sender reloads what other replicas have sent, and checks whether one can read more of the fleet. */
const REVIEW_INTERVAL = seconds(30);

const FAILURE = "Alerts could not be kept up to date";

interface AlertContext extends Context {
  metrics: Pick<Metrics, "forReceiver" | "setSender">;
  receivers: readonly Receiver[];

  url: string;
}

/** Returns its own clean-up, which hands over to another replica at once. */
export function startAlerts(context: AlertContext): () => Promise<void> {
  const { fleet, store, log, metrics, receivers, url } = context;
  if (receivers.length === 0) return async () => {};
  if (!fleet.sources.some(({ mode }) => mode === "live")) {
    log.warn("Dumps and the demo send no alerts. `refloat test-alerts` tries the receivers");
    return async () => {};
  }

  const lines = receivers.map((receiver) => {
    const notificationLog = new NotificationLog(store.table(AlertTable), receiver.name);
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
  // A hand-over is one of the jobs of `keeping`, and waits for those of `sending`.
  const [sending, keeping] = [new Scheduler(fleet, log), new Scheduler(fleet, log)];
  const handOver = () => lease.release(() => sending.finish().then(save));

  function tell(): void {
    if (!lease.isHeld) return;
    const now = Date.now();
    const alertStates = evaluator.look(
      logs.flatMap(({ firing }) => [...firing.values()]),
      now,
    );
    for (const { channel, notificationLog } of lines) {
      const record = () => keeping.start(FAILURE, notificationLog, () => notificationLog.save());
      sending.start(FAILURE, channel, () => channel.tell(alertStates, { now, url }).then(record));
    }
  }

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

  keeping.repeat(FAILURE, { every: INTERVAL }, () => {
    if (fleet.isReady()) keeping.start(FAILURE, lease, keepLease);
    metrics.setSender(lease.isHeld);
    fleet.setTrouble("alerts", lease.isHeld && lines.some(({ channel }) => channel.isFailing));
  });
  sending.repeat(FAILURE, { every: INTERVAL, betweenRounds: true }, tell);

  return async () => {
    await sending.stop();
    await keeping.stop();
    await handOver().catch((error: unknown) => log.warn({ err: error }, "Some alerts may be sent again"));
  };
}
