import { useManagementCluster } from "@/components/fleet/fleet-context";
import { useServerTime } from "@/components/live/live-provider";
import { formatDuration } from "@/lib/api/duration";

/** When a pending fault becomes a finding. A dump has its own clock. */
export function DueIn({ dueAt, managementCluster }: { dueAt: string; managementCluster: string }) {
  const dumpTime = useManagementCluster(managementCluster)?.clock?.now;
  const left = useServerTime((now) => formatDuration(Date.parse(dueAt) - (dumpTime ? Date.parse(dumpTime) : now)));
  return (
    <time dateTime={dueAt} title={dueAt} className="text-xs whitespace-nowrap text-muted">
      due in {left}
    </time>
  );
}
