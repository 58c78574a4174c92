import type { ClusterSummary } from "@/lib/api/clusters";
import type { StatusMaintenance } from "@/lib/api/status";
import { matchesSelector } from "@/lib/kube/selector";
import { coverageOf, type ScheduledWindow } from "@/lib/views/maintenance";
import type { ComponentSettings } from "./availability";

const MOST_WINDOWS = 20;

const isPartOf = ({ selector, managementClusters }: ComponentSettings, cluster: ClusterSummary): boolean =>
  (managementClusters?.includes(cluster.managementCluster) ?? true) && matchesSelector(selector, cluster.labels);

/** The public learns a window's times and components. Its reason, selector and maker may name what is not public. */
export function publicMaintenance(
  windows: readonly ScheduledWindow[],
  clusters: readonly ClusterSummary[],
  components: readonly ComponentSettings[],
): StatusMaintenance[] {
  const shown: StatusMaintenance[] = [];
  for (const window of windows.filter((it) => it.public)) {
    const { startsAt, endsAt, active } = window;
    const covered = clusters.filter(coverageOf(window));
    const touched = components.filter((component) => covered.some((cluster) => isPartOf(component, cluster)));
    if (touched.length > 0) shown.push({ startsAt, endsAt, active, components: touched.map(({ name }) => name) });
    if (shown.length === MOST_WINDOWS) break;
  }
  return shown;
}
