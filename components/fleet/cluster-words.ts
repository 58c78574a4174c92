import type { ClusterSummary } from "@/lib/api/clusters";

export const versionText = ({ version, targetVersion }: ClusterSummary): string =>
  [version, targetVersion].filter(Boolean).join(" → ");

export const replicasText = ({ ready, desired }: ClusterSummary["workers"]): string => `${ready} of ${desired}`;
