import type { ClusterFilter, ClusterSummary } from "@/lib/api/clusters";
import type { Paging } from "@/lib/api/filters";
import type { ClustersView, StateCounts } from "@/lib/api/views";
import type { ClusterSort } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { byName, compareNaturally, urgencyOf } from "@/lib/diagnosis/cluster-list";
import { derived } from "@/lib/kube/memoize";
import { selectorMatcher } from "@/lib/kube/selector";
import { page } from "@/lib/lists/paging";

const MOST_VERSIONS = 20;

const partsOf = (version: string): string[] => version.replace(/^v/, "").split(/[.+-]/);

/** "v1.33" takes in every patch of it, and not v1.330. */
function runsVersion({ version = "" }: ClusterSummary, wanted: string): boolean {
  const parts = partsOf(version);
  return partsOf(wanted).every((part, index) => part === parts[index]);
}

/** By minor version, newest first. */
export const versionSpread = derived((clusters: readonly ClusterSummary[]): ClustersView["versions"] => {
  const exact = new Map<string, number>();
  for (const { version = "" } of clusters) exact.set(version, (exact.get(version) ?? 0) + 1);
  const counts = new Map<string, number>();
  for (const [version, count] of exact) {
    const minor = /^v?(\d+\.\d+)/.exec(version)?.[1];
    if (minor) counts.set(minor, (counts.get(minor) ?? 0) + count);
  }
  return [...counts]
    .sort(([a], [b]) => b.localeCompare(a, "en", { numeric: true }))
    .slice(0, MOST_VERSIONS)
    .map(([minor, clusters]) => ({ version: `v${minor}`, clusters }));
});

type Compare = (a: ClusterSummary, b: ClusterSummary) => number;

const machinesOf = ({ controlPlane, workers }: ClusterSummary) => (controlPlane?.desired ?? 0) + workers.desired;

const COMPARISONS: Record<ClusterSort, Compare> = {
  state: (a, b) => urgencyOf(a) - urgencyOf(b),
  name: byName,
  managementCluster: (a, b) => compareNaturally(a.managementCluster, b.managementCluster),
  version: (a, b) => compareNaturally(a.version ?? "", b.version ?? ""),
  machines: (a, b) => machinesOf(a) - machinesOf(b),
  // The column shows a duration, so ascending means the most recent first.
  since: (a, b) => compareText(b.since ?? "", a.since ?? ""),
};

export const countStates = derived((clusters: readonly ClusterSummary[]): StateCounts => {
  const counts = { stuck: 0, unknown: 0, paused: 0, progressing: 0, healthy: 0 };
  for (const { state } of clusters) counts[state]++;
  return counts;
});

const inState = (clusters: readonly ClusterSummary[], { state }: ClusterFilter) =>
  state ? clusters.filter((cluster) => cluster.state === state) : clusters;

const atVersion = (clusters: readonly ClusterSummary[], { version }: ClusterFilter) =>
  version ? clusters.filter((cluster) => runsVersion(cluster, version)) : clusters;

const textOf = derived(
  ({ managementCluster, namespace, name, infrastructure, controlPlaneProvider, version }: ClusterSummary) =>
    [`${managementCluster}/${namespace}/${name}`, infrastructure, controlPlaneProvider, version]
      .join(" ")
      .toLowerCase(),
);

/** A name that is pasted from a message comes with the quotes and punctuation around it. */
export const wordsOf = (search: string): string[] =>
  search
    .toLowerCase()
    .split(/[\s"'`“”‘’()[\]{}<>,;]+/)
    .map((word) => word.replace(/[:.]$/, ""))
    .filter(Boolean);

/** Applies every filter except state and version, so that the page can show a count for each of those. */
export function narrow(
  clusters: readonly ClusterSummary[],
  { search = "", managementCluster, namespace, labelSelector }: ClusterFilter,
): readonly ClusterSummary[] {
  const words = wordsOf(search);
  if (words.length === 0 && managementCluster === undefined && namespace === undefined && !labelSelector)
    return clusters;
  const isSelected = selectorMatcher(labelSelector);
  return clusters.filter(
    (cluster) =>
      (managementCluster ?? cluster.managementCluster) === cluster.managementCluster &&
      (namespace ?? cluster.namespace) === cluster.namespace &&
      (!labelSelector || isSelected(cluster.labels)) &&
      words.every((word) => textOf(cluster).includes(word)),
  );
}

/** The diagnosis lists clusters in the default order already. */
function arrange(clusters: readonly ClusterSummary[], filter: ClusterFilter): readonly ClusterSummary[] {
  const { sort = "state", order = "asc" } = filter;
  const rows = atVersion(inState(clusters, filter), filter);
  const direction = order === "desc" ? -1 : 1;
  return sort === "state" && order === "asc"
    ? rows
    : rows.toSorted((a, b) => direction * COMPARISONS[sort](a, b) || byName(a, b));
}

export function clustersView(clusters: readonly ClusterSummary[], input: ClusterFilter & Paging): ClustersView {
  const narrowed = narrow(clusters, input);
  const { rows, ...position } = page(arrange(narrowed, input), input);
  const [states, versions] = [countStates(atVersion(narrowed, input)), versionSpread(inState(narrowed, input))];
  return { clusters: rows, ...position, states, versions };
}
