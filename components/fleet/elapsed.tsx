import { useServerTime } from "@/components/live/live-provider";
import { formatDuration, timeBy } from "@/lib/api/duration";
import { useManagementCluster } from "./fleet-context";

interface Props {
  since: string | undefined;
  /** Nothing records the start, so the duration is only an upper bound. */
  sinceIsLowerBound?: boolean;
  /** Whose clock to measure by: a dump has its own, and an API server's may differ from Refloat's. */
  managementCluster: string;
}

export function Elapsed({ since, sinceIsLowerBound, managementCluster }: Props) {
  const source = useManagementCluster(managementCluster);
  const duration = useServerTime((now) => {
    const elapsed = timeBy(source, now) - Date.parse(since ?? "");
    return Number.isNaN(elapsed) ? "" : formatDuration(elapsed);
  });
  if (!duration) return null;
  return (
    <time dateTime={since} title={since} className="whitespace-nowrap">
      {sinceIsLowerBound && <span className="text-xs text-muted">at most </span>}
      {duration}
    </time>
  );
}
