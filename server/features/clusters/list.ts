import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterFilter, ClusterSummary } from "@/lib/api/clusters";
import type { Paging } from "@/lib/api/filters";
import { CLUSTER_STATES, type ClusterSort } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { withV } from "@/lib/capi/versions";
import { byName, compareNaturally, urgencyOf } from "@/lib/diagnosis/cluster-list";
import { derived, memoize } from "@/lib/kube/memoize";
import { selectClusters } from "@/lib/lists/labels";
import { countBy, page } from "@/lib/lists/paging";

const MOST_VERSIONS = 20;

const partsOf = (version: string): string[] => version.replace(/^v/, "").split(/[.+-]/);

/** "v1.33" takes in every patch of it, and not v1.330. */
function isWithin(version: string | undefined, wanted: string): boolean {
  const parts = partsOf(version ?? "");
  return partsOf(wanted).every((part, index) => part === parts[index]);
}

/** "v1.33.4" gives "v1.33". Empty for what is no version. */
const minorVersion = memoize((version: string) => /^v\d+\.\d+/.exec(withV(version))?.[0] ?? "");

/** How many clusters run each minor version, newest first. `workers` counts those with only their oldest worker at it. */
export const versionSpread = derived((clusters: readonly ClusterSummary[]) => {
  const rows = new Map<string, { version: string; clusters: number; workers?: number }>();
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

export const countStates = derived((clusters: readonly ClusterSummary[]) => countBy(clusters, "state", CLUSTER_STATES));

const inState = (clusters: readonly ClusterSummary[], { state }: ClusterFilter) =>
  state ? clusters.filter((cluster) => cluster.state === state) : clusters;

function atVersion(clusters: readonly ClusterSummary[], { version, workerVersion: workers }: ClusterFilter) {
  const rows = version ? clusters.filter((cluster) => isWithin(cluster.version, version)) : clusters;
  return workers ? rows.filter((it) => isWithin(it.workerVersion, workers) && !isWithin(it.version, workers)) : rows;
}

const textOf = derived((it: ClusterSummary) =>
  [clusterKey(it), it.infrastructure, it.controlPlaneProvider, it.version, it.workerVersion].join(" ").toLowerCase(),
);

/** A name that is pasted from a message comes with the quotes and punctuation around it. */
export const wordsOf = (search: string): string[] =>
  search
    .toLowerCase()
    .split(/[\s"'`“”‘’()[\]{}<>,;]+/)
    .map((word) => word.replace(/[:.]$/, ""))
    .filter(Boolean);

/** Applies every filter except state and version, so that the page can show a count for each of those. */
export function narrow(clusters: readonly ClusterSummary[], filter: ClusterFilter): readonly ClusterSummary[] {
  const words = wordsOf(filter.search ?? "");
  const selected = selectClusters(clusters, filter);
  return words.length === 0 ? selected : selected.filter((it) => words.every((word) => textOf(it).includes(word)));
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

export function clustersView(clusters: readonly ClusterSummary[], input: ClusterFilter & Paging) {
  const narrowed = narrow(clusters, input);
  const { rows, ...position } = page(arrange(narrowed, input), input);
  const [states, versions] = [countStates(atVersion(narrowed, input)), versionSpread(inState(narrowed, input))];
  return { clusters: rows, ...position, states, versions };
}
