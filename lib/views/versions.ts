import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClustersView } from "@/lib/api/views";
import { derived } from "./derived";

const MOST_VERSIONS = 20;

const partsOf = (version: string): string[] => version.replace(/^v/, "").split(/[.+-]/);

/** "v1.33" takes in every patch of it, and not v1.330. */
export function runsVersion({ version = "" }: ClusterSummary, wanted: string): boolean {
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
