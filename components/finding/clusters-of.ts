import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { FindingRow } from "@/lib/api/views";

/** The first few clusters that a finding holds up. */
export const clustersOf = ({ managementCluster, clusters }: FindingRow): ClusterId[] =>
  clusters.map((cluster) => clusterIdOf(managementCluster, cluster));
