import { useServerTime } from "@/components/live/live-provider";
import { formatDuration, timeBy } from "@/lib/api/duration";
import { useManagementCluster } from "./fleet-context";

/** As `useServerTime`, by a management cluster's clock: a dump has its own, and an API server's may be skewed. */
export function useTimeIn(managementCluster: string, word: (now: number) => string): string {
  const source = useManagementCluster(managementCluster);
  return useServerTime((now) => word(timeBy(source, now)));
}

interface Props {
  since?: string;
  /** Nothing records the start, so the duration is only an upper bound. */
  sinceIsLowerBound?: boolean;
  managementCluster: string;
}

export function Elapsed({ since, sinceIsLowerBound, managementCluster }: Props) {
  const duration = useTimeIn(managementCluster, (now) => {
    const elapsed = now - Date.parse(since ?? "");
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

/** How long until a pending error becomes a finding. */
export function PagesIn({ dueAt, managementCluster }: { dueAt: string; managementCluster: string }) {
  const left = useTimeIn(managementCluster, (now) => formatDuration(Date.parse(dueAt) - now));
  return (
    <time dateTime={dueAt} title={`It becomes a finding at ${dueAt}, unless it clears`} className="whitespace-nowrap">
      Pages in {left}
    </time>
  );
}
