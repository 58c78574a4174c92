import type { Registry } from "prom-client";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import { groupById } from "@/lib/diagnosis/finding";
import { kindKey } from "@/lib/kube/identity";
import { isFullyRead, unreadableKindsOf, type SyncStatus } from "@/lib/kube/sync-status";
import { earliest } from "@/lib/kube/time";
import { countStates } from "@/lib/views/clusters";
import { markSilenced } from "@/lib/views/silences";
import type { Fleet } from "@/server/fleet/fleet";
import { gauge, type Sample } from "./gauge";

export function registerFleetMetrics(registry: Registry, fleet: Fleet): void {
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
      markSilenced(fleet.diagnosis.findings(), fleet.silences).map(({ managementCluster, rule, severity, silence }) => [
        { management_cluster: managementCluster, rule, severity, silenced: String(silence !== undefined) },
        1,
      ]),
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
    "Time since all needed kinds were last known to be current.",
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

  gauge(registry, { name: "refloat_diagnosis_lag_seconds", help: "Time since the diagnosis last caught up." }, () => [
    [{}, fleet.behindSince === undefined ? 0 : (Date.now() - fleet.behindSince) / 1000],
  ]);
}
