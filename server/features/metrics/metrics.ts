import { collectDefaultMetrics, Counter, Gauge, Registry } from "prom-client";
import { REMEDY_LABELS } from "@/lib/api/action-labels";
import type { Action } from "@/lib/api/actions";
import { ACTION_RESULTS, CLUSTER_STATES } from "@/lib/api/vocabulary";
import { groupById } from "@/lib/kube/group-by";
import { kindKey } from "@/lib/kube/identity";
import { isFullyRead, unreadableKindsOf, type SyncStatus } from "@/lib/kube/sync-status";
import { earliest } from "@/lib/kube/time";
import { markSilenced } from "@/lib/silences/silences";
import manifest from "@/package.json";
import { countStates } from "@/server/features/clusters/list";
import type { Fleet } from "@/server/fleet/fleet";

type Sample<Label extends string> = [labels: Record<Label, string>, value: number];

/** A gauge that is worked out at each scrape, so that no series outlives its subject. Samples with the same labels add up. */
function gauge<Label extends string = never>(
  registry: Registry,
  { name, help, labels = [] }: { name: string; help: string; labels?: readonly Label[] },
  sample: () => readonly Sample<NoInfer<Label>>[],
): void {
  new Gauge<Label>({
    name,
    help,
    labelNames: labels,
    registers: [registry],
    collect() {
      this.reset();
      for (const [values, value] of sample()) this.inc(values, value);
    },
  });
}

function registerFleetMetrics(registry: Registry, fleet: Fleet): void {
  const startedAt = Date.now();
  // Until a management cluster is diagnosed it has no counts: a zero would pass for good news.
  const diagnosed = () => fleet.sources.map(({ name }) => name).filter((name) => fleet.diagnosis.hasDiagnosed(name));

  function perSource(name: string, help: string, measure: (syncStatus: SyncStatus, source: string) => number): void {
    gauge(registry, { name, help, labels: ["management_cluster"] }, () =>
      fleet.caches.map(({ name, syncStatus }) => [{ management_cluster: name }, measure(syncStatus, name)]),
    );
  }

  gauge(
    registry,
    {
      name: "refloat_findings",
      help: "Open findings, stale ones included.",
      labels: ["management_cluster", "rule", "severity", "silenced"],
    },
    () =>
      markSilenced(fleet.diagnosis.findings(), fleet.records.silenceOfFinding).map(
        ({ managementCluster, rule, severity, silence }) => [
          { management_cluster: managementCluster, rule, severity, silenced: String(silence !== undefined) },
          1,
        ],
      ),
  );

  gauge(
    registry,
    { name: "refloat_clusters", help: "Clusters in each state.", labels: ["management_cluster", "state"] },
    () => {
      const clusters = groupById(fleet.diagnosis.clusters(), ({ managementCluster }) => managementCluster);
      return diagnosed().flatMap((managementCluster) => {
        const states = countStates(clusters.get(managementCluster) ?? []);
        return CLUSTER_STATES.map((state): Sample<"management_cluster" | "state"> => [
          { management_cluster: managementCluster, state },
          states[state],
        ]);
      });
    },
  );

  perSource(
    "refloat_source_up",
    "1 if every needed kind of the management cluster is read and diagnosed.",
    (syncStatus, name) => Number(isFullyRead(syncStatus) && fleet.diagnosis.hasDiagnosed(name)),
  );
  perSource("refloat_source_unreadable_kinds", "Needed kinds that cannot be read.", (syncStatus) => {
    return new Set(unreadableKindsOf(syncStatus).map(kindKey)).size;
  });
  perSource(
    "refloat_source_lag_seconds",
    "Time since all needed kinds were last known to be current. Up to about 5 seconds is normal.",
    (syncStatus, name) => {
      const source = fleet.sources.find((one) => one.name === name);
      const confirmedAt = source?.mode === "live" ? source.confirmedAt?.() : (source?.clock?.now ?? Date.now());
      const { clockSkew = 0 } = syncStatus;
      const readAt = unreadableKindsOf(syncStatus).map(({ problem }) => problem?.lastReadAt);
      const times = [confirmedAt, ...readAt.map((time) => time && time - clockSkew)];
      return (Date.now() - (earliest(times.map((time) => time ?? startedAt)) ?? startedAt)) / 1000;
    },
  );
  perSource(
    "refloat_source_clock_skew_seconds",
    "How far the API server's clock is ahead of Refloat's. 0 within 5 seconds.",
    ({ clockSkew = 0 }) => clockSkew / 1000,
  );

  gauge(
    registry,
    { name: "refloat_diagnosis_lag_seconds", help: "Age of the oldest change that is not yet diagnosed." },
    () => [[{}, fleet.rounds.behindSince === undefined ? 0 : (Date.now() - fleet.rounds.behindSince) / 1000]],
  );
}

/** prom-client gives these gauges a counter's name, which promtool refuses. Each has a twin without the suffix. */
const MISNAMED = ["handles", "requests", "resources"].map((what) => `nodejs_active_${what}_total`);

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics(fleet: Fleet) {
  const registry = new Registry();
  const registers = [registry];
  registerFleetMetrics(registry, fleet);
  gauge(registry, { name: "refloat_build_info", help: "The version of Refloat.", labels: ["version"] }, () => [
    [{ version: manifest.version }, 1],
  ]);
  gauge(registry, { name: "refloat_database_up", help: "1 if the database stores what is written to it." }, () => [
    [{}, Number(fleet.troubles.database === undefined)],
  ]);

  const remedies = new Counter({
    name: "refloat_remedies_total",
    help: "Attempts to run a remedy on this replica, by how they ended.",
    labelNames: ["remedy", "result"],
    registers,
  });
  // Prometheus sees no increase in a series that starts at 1.
  for (const remedy of Object.keys(REMEDY_LABELS))
    for (const result of ACTION_RESULTS) if (result !== "running") remedies.inc({ remedy, result }, 0);

  const deliveries = new Counter({
    name: "refloat_alert_deliveries_total",
    help: "Requests to an alert receiver, each retry included.",
    labelNames: ["receiver", "result"],
    registers,
  });
  const failing = new Gauge({
    name: "refloat_alert_receiver_failing",
    help: "1 if a receiver, or an alert that it does not take, has used up its retries.",
    labelNames: ["receiver"],
    registers,
  });
  const sender = new Gauge({ name: "refloat_alert_sender", help: "1 on the replica that sends alerts.", registers });

  return {
    registry,
    countRemedy: ({ remedy, result }: Action) => remedies.inc({ remedy: remedy || "unknown", result }),
    forReceiver(receiver: string) {
      for (const result of ["delivered", "failed"]) deliveries.inc({ receiver, result }, 0);
      failing.set({ receiver }, 0);
      return (result: "delivered" | "failed", isFailing: boolean) => {
        deliveries.inc({ receiver, result });
        failing.set({ receiver }, Number(isFailing));
      };
    },
    setSender: (isSender: boolean) => sender.set(Number(isSender)),
    /** Adds the process's own metrics. Their event-loop monitor costs a little, so it starts only once someone may scrape. */
    addProcessMetrics() {
      collectDefaultMetrics({ register: registry });
      for (const name of MISNAMED) registry.removeSingleMetric(name);
    },
    scrape: async () => new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } }),
  };
}
