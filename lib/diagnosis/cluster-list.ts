import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import { CLUSTER_STATES, SEVERITIES } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";

/** So that edge-2 comes before edge-10, and v1.9 before v1.10. */
export const compareNaturally = new Intl.Collator("en", { numeric: true }).compare;

export const urgencyOf = ({ state, severity = "info" }: ClusterSummary): number =>
  CLUSTER_STATES.indexOf(state) * SEVERITIES.length + SEVERITIES.indexOf(severity);

export const byName = (a: ClusterId, b: ClusterId): number =>
  compareNaturally(a.name, b.name) ||
  compareText(a.name, b.name) ||
  compareText(a.namespace, b.namespace) ||
  compareText(a.managementCluster, b.managementCluster);

/** Every cluster's summary, kept in the order in which the Clusters page opens, so that no change sorts the fleet. */
export class ClusterList {
  private readonly rows: ClusterSummary[] = [];
  private copy?: ClusterSummary[];

  /** The same array until a summary changes. */
  list(): ClusterSummary[] {
    return (this.copy ??= [...this.rows]);
  }

  replace(before: ClusterSummary | undefined, after: ClusterSummary | undefined): void {
    if (before) this.rows.splice(this.placeOf(before), 1);
    if (after) this.rows.splice(this.placeOf(after), 0, after);
    if (before ?? after) this.copy = undefined;
  }

  private placeOf(summary: ClusterSummary): number {
    let [low, high] = [0, this.rows.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const row = this.rows[middle] ?? summary;
      if ((urgencyOf(row) - urgencyOf(summary) || byName(row, summary)) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
