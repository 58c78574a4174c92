import { useManagementCluster } from "@/components/fleet/fleet-context";
import { useServerTime } from "@/components/live/live-provider";
import { timeBy } from "@/lib/api/duration";
import { describeImpact } from "@/lib/api/finding-words";
import type { FindingRow } from "@/lib/api/views";

/** What the cluster has lost, and whether the fault comes and goes, by its management cluster's clock. */
export function Impact({ finding }: { finding: FindingRow }) {
  const source = useManagementCluster(finding.managementCluster);
  const words = useServerTime((now) => describeImpact(finding, timeBy(source, now)));
  return words ? <span className="mr-2 inline-block font-medium text-ink first-letter:uppercase">{words}</span> : null;
}
