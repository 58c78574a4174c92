import { clusterPath } from "@/components/cluster/cluster-url";
import { clustersPath } from "@/components/clusters/clusters-url";
import { Link } from "@/components/ui/link";
import type { FindingRow } from "@/lib/api/views";
import { clustersOf } from "./clusters-of";

export function HeldUpClusters({ finding }: { finding: FindingRow }) {
  const { managementCluster } = finding;
  const others = finding.clusterCount - finding.clusters.length;
  return (
    <ul className="flex flex-wrap gap-x-3 gap-y-1">
      {clustersOf(finding).map((cluster) => (
        <li key={clusterPath(cluster)}>
          <Link href={clusterPath(cluster)} className="text-link">
            {cluster.namespace}/{cluster.name}
          </Link>
        </li>
      ))}
      {others > 0 && (
        <li>
          and {others} more in{" "}
          <Link href={clustersPath({ managementCluster })} className="text-link">
            {managementCluster}
          </Link>
        </li>
      )}
    </ul>
  );
}
