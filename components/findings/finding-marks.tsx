// The small marks that a finding carries wherever it is shown.
import { useTimeIn } from "@/components/fleet/elapsed";
import { Status } from "@/components/ui/status";
import { formatDuration } from "@/lib/api/duration";
import { describeImpact } from "@/lib/api/finding-words";
import type { Finding } from "@/lib/api/findings";
import type { FindingRow } from "@/lib/api/views";
import type { Severity } from "@/lib/api/vocabulary";

export const SEVERITY_WORDS: Record<Severity, string> = { critical: "Critical", warning: "Warning", info: "Advisory" };

export function SeverityStatus({ severity }: { severity: Severity }) {
  return <Status tone={severity}>{SEVERITY_WORDS[severity]}</Status>;
}

export const SEVERITY_EDGES: Record<Severity, string> = {
  critical: "border-l-critical",
  warning: "border-l-warning",
  info: "border-l-line-strong",
};

/** A fault gets no colour while it is pending, or when it has cleared for the first time: neither needs a person. */
export function FindingStatus({ finding }: { finding: Pick<Finding, "severity" | "dueAt" | "clearedAt" | "returns"> }) {
  if (finding.dueAt) return <Status tone="info">Pending</Status>;
  if (finding.clearedAt && !finding.returns) return <Status tone="info">Cleared</Status>;
  return <SeverityStatus severity={finding.severity} />;
}

export function StaleMark() {
  return (
    <span
      title="Its evidence cannot be read just now"
      className="rounded border border-line-strong bg-surface px-1.5 text-xs font-medium"
    >
      Stale
    </span>
  );
}

/** When a pending fault becomes a finding, by its management cluster's clock. */
export function DueIn({ dueAt, managementCluster }: { dueAt: string; managementCluster: string }) {
  const left = useTimeIn(managementCluster, (now) => formatDuration(Date.parse(dueAt) - now));
  return (
    <time dateTime={dueAt} title={dueAt} className="text-xs whitespace-nowrap text-muted">
      due in {left}
    </time>
  );
}

/** What the cluster has lost, and whether the fault comes and goes, by its management cluster's clock. */
export function Impact({ finding }: { finding: FindingRow }) {
  const words = useTimeIn(finding.managementCluster, (now) => describeImpact(finding, now));
  return words ? <span className="mr-2 inline-block font-medium text-ink first-letter:uppercase">{words}</span> : null;
}
