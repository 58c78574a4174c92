import type { Registry } from "prom-client";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import { groupById } from "@/lib/diagnosis/finding";
import { kindKey } from "@/lib/kube/identity";
import { isFullyRead, unreadableKindsOf, type Sight } from "@/lib/kube/sight";
import { earliest } from "@/lib/kube/time";
import { countStates } from "@/lib/views/clusters";
import { markSilenced } from "@/lib/views/silences";
import type { Fleet } from "@/server/fleet/fleet";
import { gauge, type Sample } from "./gauge";

export function registerFleetMetrics(registry: Registry, fleet: Fleet): void {
  const startedAt = Date.now();
  // Until a management cluster is diagnosed it has no counts: a zero would pass for good news.
  const judged = () => fleet.sources.map(({ name }) => name).filter((name) => fleet.diagnosis.hasJudged(name));

  function perSource(name: string, help: string, measure: (sight: Sight, source: string) => number): void {
    gauge(registry, { name, help, labels: ["management_cluster"] }, () =>
      fleet.inventories.map(({ name, sight }) => [{ management_cluster: name }, measure(sight, name)]),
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
      return judged().flatMap((managementCluster) => {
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
    (sight, name) => Number(isFullyRead(sight) && fleet.diagnosis.hasJudged(name)),
  );
  perSource("refloat_source_unreadable_kinds", "Needed kinds that cannot be read.", (sight) => {
    return new Set(unreadableKindsOf(sight).map(kindKey)).size;
  });
  perSource(
    "refloat_source_lag_seconds",
    "Time since all needed kinds were last known to be current.",
    (sight, name) => {
      const source = fleet.sources.find((one) => one.name === name);
      const confirmedAt = source?.mode === "live" ? source.confirmedAt?.() : (source?.clock?.now ?? Date.now());
      const times = [confirmedAt, ...unreadableKindsOf(sight).map(({ problem }) => problem?.lastReadAt)];
      return (Date.now() - (earliest(times.map((time) => time ?? startedAt)) ?? startedAt)) / 1000;
    },
  );

  gauge(registry, { name: "refloat_diagnosis_lag_seconds", help: "Time since the diagnosis last caught up." }, () => [
    [{}, fleet.behindSince === undefined ? 0 : (Date.now() - fleet.behindSince) / 1000],
  ]);
}
