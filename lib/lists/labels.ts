// Only Clusters have labels that count. Whatever else a selector is applied to takes those of its clusters.
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { ClusterSelection } from "@/lib/api/rollouts";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { selectorMatcher } from "@/lib/kube/selector";

export type Labels = ClusterSummary["labels"];

const MOST_VALUES = 200;

export const labelValue = (labels: Labels, key: string): string | undefined =>
  Object.hasOwn(labels, key) ? labels[key] : undefined;

/** A cluster's labels. Undefined for a cluster that is gone, or out of scope. */
export const labelsOf = (diagnosis: DiagnosisResults, id: ClusterId): Labels | undefined =>
  diagnosis.cluster(id)?.summary?.labels;

/** The clusters in a selection. Without one it gives the same array, so that what is derived from that stays cached. */
export function selectClusters(clusters: readonly ClusterSummary[], selection: ClusterSelection) {
  const { managementCluster, namespace, cluster, labelSelector } = selection;
  if ((managementCluster ?? namespace ?? cluster) === undefined && !labelSelector) return clusters;
  const hasLabels = selectorMatcher(labelSelector);
  return clusters.filter(
    (row) =>
      (managementCluster ?? row.managementCluster) === row.managementCluster &&
      (namespace ?? row.namespace) === row.namespace &&
      (cluster === undefined || cluster === `${row.namespace}/${row.name}`) &&
      (!labelSelector || hasLabels(row.labels)),
  );
}

/** A finding about a move also holds up the twin, in the management cluster that it cites. */
export function clustersHeldUp(diagnosis: DiagnosisResults, finding: Finding): ClusterId[] {
  const { managementCluster: home, clusters, evidence } = finding;
  const places = new Set([home, ...evidence.map(({ managementCluster = home }) => managementCluster)]);
  const listed = (id: ClusterId) => (finding.dueAt ? diagnosis.pendingOf(id) : diagnosis.findingsOf(id));
  return [...places]
    .flatMap((place) => clusters.map((cluster) => clusterIdOf(place, cluster)))
    .filter((id) => id.managementCluster === home || listed(id).some(({ id }) => id === finding.id));
}

/** Whether any of some clusters matches. No cluster at all counts as one without labels, which `!team` selects. */
export function clustersMatcher(diagnosis: DiagnosisResults, labelSelector = ""): (ids: ClusterId[]) => boolean {
  if (labelSelector.trim() === "") return () => true;
  const matches = selectorMatcher(labelSelector);
  return (ids) => (ids.length === 0 ? matches() : ids.some((id) => matches(labelsOf(diagnosis, id))));
}

/** Whether any cluster that a finding holds up matches. */
export function findingMatcher(diagnosis: DiagnosisResults, labelSelector = ""): (finding: Finding) => boolean {
  if (labelSelector.trim() === "") return () => true;
  const matches = clustersMatcher(diagnosis, labelSelector);
  return (finding) => matches(clustersHeldUp(diagnosis, finding));
}

/** For each of these keys, the first of the values that clusters have. */
export const labelValuesView = (clusters: readonly ClusterSummary[], keys: readonly string[]) =>
  keys.map((key) => {
    const values = new Set(clusters.flatMap(({ labels }) => labelValue(labels, key) ?? []));
    return { key, values: [...values].sort(compareNaturally).slice(0, MOST_VALUES) };
  });
