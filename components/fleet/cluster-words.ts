import type { ClusterSummary } from "@/lib/api/clusters";

export const versionText = ({ version, targetVersion }: ClusterSummary): string =>
  [version, targetVersion].filter(Boolean).join(" → ");

/** "2 of 3", or "12 + 1 extra" during a surge or a scale-down. */
export const replicasText = ({ ready, desired }: ClusterSummary["workers"]): string =>
  ready > desired ? `${desired} + ${ready - desired} extra` : `${ready} of ${desired}`;
