import { useManagementCluster } from "@/components/fleet/fleet-context";
import { useIsCurrent, useServerTime } from "@/components/live/live-provider";
import { formatDuration, timeBy } from "@/lib/api/duration";
import type { Estimate, Upgrade } from "@/lib/api/rollouts";

export function Took({ upgrade }: { upgrade: Pick<Upgrade, "startedAt" | "endedAt" | "slowestStep"> }) {
  const { startedAt, endedAt, slowestStep } = upgrade;
  return (
    <>
      <p>
        {startedAt && endedAt
          ? `Took ${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}`
          : "Its start is unknown"}
      </p>
      {slowestStep && (
        <p className="text-xs text-muted">
          Slowest: {slowestStep.name}, {formatDuration(slowestStep.seconds * 1000)}
        </p>
      )}
    </>
  );
}

function Expected({ estimate, managementCluster }: { estimate: Estimate; managementCluster: string }) {
  const source = useManagementCluster(managementCluster);
  const left = useServerTime((now) => {
    const [low, high] = [estimate.earliestAt, estimate.latestAt].map((end) =>
      formatDuration(Date.parse(end) - timeBy(source, now)),
    );
    return low === high ? `about ${low}` : `${low} to ${high}`;
  });
  if (!useIsCurrent()) return <p className="text-muted">No estimate: this page is out of date</p>;
  return (
    <>
      <p>
        Ends in {left}{" "}
        <time dateTime={estimate.expectedAt} title={estimate.expectedAt} className="inline-block text-xs text-muted">
          near {estimate.expectedAt.slice(11, 16)} UTC
        </time>
      </p>
      <p className="text-xs text-muted">{estimate.basis}</p>
    </>
  );
}

export function UpgradeEnd({ upgrade }: { upgrade: Upgrade }) {
  const { phase, estimate, whyNoEstimate, managementCluster } = upgrade;
  if (phase === "done") return <Took upgrade={upgrade} />;
  if (estimate) return <Expected estimate={estimate} managementCluster={managementCluster} />;
  return <p className="text-xs text-muted">No estimate: {whyNoEstimate}</p>;
}
