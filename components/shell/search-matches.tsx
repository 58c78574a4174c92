import type { ReactNode } from "react";
import { clusterPath } from "@/components/cluster/cluster-url";
import { clustersPath } from "@/components/clusters/clusters-url";
import { SeverityStatus } from "@/components/finding/severity-status";
import { ClusterStatus } from "@/components/fleet/cluster-status";
import { triagePath } from "@/components/triage/triage-url";
import { Name } from "@/components/ui/name";
import { shortObject } from "@/components/ui/object-name";
import type { SearchView } from "@/lib/api/views";
import { count } from "@/lib/api/words";

export interface Match {
  path: string;
  title: ReactNode;
  managementCluster: string;
  /** A namespace or an object. */
  within: string;
  status: ReactNode;
}

export const matchesOf = ({ clusters, findings }: SearchView): Match[] => [
  ...clusters.map((cluster) => ({
    path: clusterPath(cluster),
    title: <Name className="font-semibold">{cluster.name}</Name>,
    managementCluster: cluster.managementCluster,
    within: cluster.namespace,
    status: <ClusterStatus cluster={cluster} />,
  })),
  ...findings.map((finding) => ({
    path: triagePath(finding),
    title: <span className="line-clamp-2 wrap-anywhere">{finding.summary}</span>,
    managementCluster: finding.managementCluster,
    within: shortObject(finding.object),
    status: <SeverityStatus severity={finding.severity} />,
  })),
];

/** Where Enter leads while nothing is highlighted, and the words that say so. */
export function outcomeOf(search: string, view: SearchView | undefined): { path: string; hint: string } {
  const list = clustersPath({ search });
  if (!view) return { path: list, hint: "Searching…" };
  const {
    meant,
    clusterCount,
    findings: [finding],
  } = view;
  if (meant) return { path: clusterPath(meant), hint: `Enter opens ${meant.name}` };
  if (clusterCount > 0) return { path: list, hint: `Enter lists all ${count(clusterCount, "cluster")}` };
  if (finding) return { path: triagePath(finding), hint: "Enter opens the first finding" };
  return { path: list, hint: "No cluster or finding matches" };
}
