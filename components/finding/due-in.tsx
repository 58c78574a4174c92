import { useManagementCluster } from "@/components/fleet/fleet-context";
import { useServerTime } from "@/components/live/live-provider";
import { formatDuration, timeBy } from "@/lib/api/duration";

/** When a pending fault becomes a finding, by its management cluster's clock. */
export function DueIn({ dueAt, managementCluster }: { dueAt: string; managementCluster: string }) {
  const source = useManagementCluster(managementCluster);
  const left = useServerTime((now) => formatDuration(Date.parse(dueAt) - timeBy(source, now)));
  return (
    <time dateTime={dueAt} title={dueAt} className="text-xs whitespace-nowrap text-muted">
      due in {left}
    </time>
  );
}
