import type { ClusterFilter, ClustersQuery, ClustersResult, ClusterSummary } from "@/lib/api/clusters";
import type { ClustersView, StateCounts } from "@/lib/api/views";
import { CLUSTER_STATES, SEVERITIES, type ClusterSort } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { page } from "./paging";
import { runsVersion, versionSpread } from "./versions";

type Compare = (a: ClusterSummary, b: ClusterSummary) => number;

/** So that edge-2 comes before edge-10, and v1.9 before v1.10. */
export const compareNaturally = new Intl.Collator("en", { numeric: true }).compare;

const machinesOf = ({ controlPlane, workers }: ClusterSummary) => (controlPlane?.desired ?? 0) + workers.desired;
const urgencyOf = ({ state, severity = "info" }: ClusterSummary) =>
  CLUSTER_STATES.indexOf(state) * SEVERITIES.length + SEVERITIES.indexOf(severity);

const byName: Compare = (a, b) =>
  compareNaturally(a.name, b.name) ||
  compareText(a.namespace, b.namespace) ||
  compareText(a.managementCluster, b.managementCluster);

const COMPARISONS: Record<ClusterSort, Compare> = {
  state: (a, b) => urgencyOf(a) - urgencyOf(b),
  name: byName,
  managementCluster: (a, b) => compareNaturally(a.managementCluster, b.managementCluster),
  version: (a, b) => compareNaturally(a.version ?? "", b.version ?? ""),
  machines: (a, b) => machinesOf(a) - machinesOf(b),
  // The column shows a duration, so ascending means the most recent first.
  since: (a, b) => compareText(b.since ?? "", a.since ?? ""),
};

export function countStates(clusters: readonly ClusterSummary[]): StateCounts {
  const counts = { stuck: 0, unknown: 0, paused: 0, progressing: 0, healthy: 0 };
  for (const { state } of clusters) counts[state]++;
  return counts;
}

const inState = (clusters: ClusterSummary[], { state }: ClusterFilter) =>
  state ? clusters.filter((cluster) => cluster.state === state) : clusters;

const atVersion = (clusters: ClusterSummary[], { version }: ClusterFilter) =>
  version ? clusters.filter((cluster) => runsVersion(cluster, version)) : clusters;

/** Applies every filter but the state and the version, whose choices are counted. */
function narrow(
  clusters: readonly ClusterSummary[],
  { search = "", managementCluster, namespace }: ClusterFilter,
): ClusterSummary[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = (cluster: ClusterSummary) =>
    [
      `${cluster.managementCluster}/${cluster.namespace}/${cluster.name}`,
      cluster.infrastructure,
      cluster.controlPlaneProvider,
      cluster.version,
    ]
      .join(" ")
      .toLowerCase();
  return clusters.filter(
    (cluster) =>
      (managementCluster ?? cluster.managementCluster) === cluster.managementCluster &&
      (namespace ?? cluster.namespace) === cluster.namespace &&
      words.every((word) => textOf(cluster).includes(word)),
  );
}

function arrange(clusters: ClusterSummary[], filter: ClusterFilter): ClusterSummary[] {
  const { sort = "state", order } = filter;
  const direction = order === "desc" ? -1 : 1;
  return atVersion(inState(clusters, filter), filter).toSorted(
    (a, b) => direction * COMPARISONS[sort](a, b) || byName(a, b),
  );
}

export function queryClusters(clusters: readonly ClusterSummary[], query: ClustersQuery): ClustersResult {
  const { rows, ...rest } = page(arrange(narrow(clusters, query), query), query);
  return { clusters: rows, ...rest };
}

export function clustersView(
  clusters: readonly ClusterSummary[],
  request: ClusterFilter & { offset: number; limit: number },
): ClustersView {
  const narrowed = narrow(clusters, request);
  const rows = arrange(narrowed, request);
  const { offset, limit } = request;
  return {
    clusters: rows.slice(offset, offset + limit),
    offset,
    total: rows.length,
    states: countStates(atVersion(narrowed, request)),
    versions: versionSpread(inState(narrowed, request)),
  };
}
