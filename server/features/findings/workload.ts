// Adds to findings what their workload clusters show, where reading those is turned on.
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { clustersHeldUp } from "@/lib/lists/labels";
import { evidenceFor, isExplainable } from "@/lib/workloads/inspection";
import type { FleetState } from "@/server/features/query";

/** A finding that many clusters share is looked for in the first. */
const clusterToRead = ({ diagnosis, scope }: FleetState, finding: Finding): ClusterId | undefined =>
  isExplainable(finding)
    ? clustersHeldUp(diagnosis, finding).find((id) => scope.sees(id.managementCluster, id.namespace))
    : undefined;

export const clustersToRead = (fleet: FleetState, findings: readonly Finding[]): ClusterId[] =>
  findings.flatMap((finding) => clusterToRead(fleet, finding) ?? []);

export function withWorkloads(fleet: FleetState, findings: readonly Finding[]): Finding[] {
  const inspectionOf = fleet.inspections.lookupAmong(clustersToRead(fleet, findings));
  return findings.map((finding) => {
    const cluster = clusterToRead(fleet, finding);
    const inspection = cluster && inspectionOf(cluster);
    return inspection ? { ...finding, workload: evidenceFor(finding, inspection) } : finding;
  });
}
