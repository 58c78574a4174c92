import type { ClusterFilter, ClusterSummary } from "@/lib/api/clusters";
import type { Paging } from "@/lib/api/filters";
import type { ClustersView, StateCounts } from "@/lib/api/views";
import type { ClusterSort } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { byName, compareNaturally, urgencyOf } from "@/lib/diagnosis/cluster-list";
import { derived, memoize } from "@/lib/kube/memoize";
import { selectorMatcher } from "@/lib/kube/selector";
import { page } from "@/lib/lists/paging";

const MOST_VERSIONS = 20;

const partsOf = (version: string): string[] => version.replace(/^v/, "").split(/[.+-]/);

/** "v1.33" takes in every patch of it, and not v1.330. */
function isWithin(version: string | undefined, wanted: string): boolean {
  const parts = partsOf(version ?? "");
  return partsOf(wanted).every((part, index) => part === parts[index]);
}

/** "v1.33.4" gives "v1.33". Empty for what is no version. */
const minorVersion = memoize((version: string) => /^v?\d+\.\d+/.exec(version)?.[0].replace(/^v?/, "v") ?? "");

/** By minor version, newest first. */
export const versionSpread = derived((clusters: readonly ClusterSummary[]): ClustersView["versions"] => {
  const rows = new Map<string, ClustersView["versions"][number]>();
  function add(version: string, field: "clusters" | "workers") {
    const row = rows.get(version) ?? { version, clusters: 0 };
    row[field] = (row[field] ?? 0) + 1;
    rows.set(version, row);
  }
  for (const { version = "", workerVersion = "" } of clusters) {
    const [ofControlPlane, ofWorkers] = [minorVersion(version), minorVersion(workerVersion)];
    if (ofControlPlane) add(ofControlPlane, "clusters");
    if (ofWorkers && ofWorkers !== ofControlPlane) add(ofWorkers, "workers");
  }
  return [...rows.values()].sort((a, b) => compareNaturally(b.version, a.version)).slice(0, MOST_VERSIONS);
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

function atVersion(clusters: readonly ClusterSummary[], { version, workerVersion: workers }: ClusterFilter) {
  const rows = version ? clusters.filter((cluster) => isWithin(cluster.version, version)) : clusters;
  return workers ? rows.filter((it) => isWithin(it.workerVersion, workers) && !isWithin(it.version, workers)) : rows;
}

const textOf = derived(
  ({
    managementCluster,
    namespace,
    name,
    infrastructure,
    controlPlaneProvider,
    version,
    workerVersion,
  }: ClusterSummary) =>
    [`${managementCluster}/${namespace}/${name}`, infrastructure, controlPlaneProvider, version, workerVersion]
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
  { search = "", managementCluster, namespace, cluster: only, labelSelector }: ClusterFilter,
): readonly ClusterSummary[] {
  const words = wordsOf(search);
  if (words.length === 0 && (managementCluster ?? namespace ?? only) === undefined && !labelSelector) return clusters;
  const isSelected = selectorMatcher(labelSelector);
  return clusters.filter(
    (cluster) =>
      (managementCluster ?? cluster.managementCluster) === cluster.managementCluster &&
      (namespace ?? cluster.namespace) === cluster.namespace &&
      (only === undefined || only === `${cluster.namespace}/${cluster.name}`) &&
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
