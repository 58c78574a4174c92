import { Status } from "@/components/ui/status";
import type { Finding } from "@/lib/api/findings";
import { SeverityStatus } from "./severity-status";

/** A fault that is pending needs nobody yet, and one that has cleared for the first time no more, so they get no colour. */
export function FindingStatus({ finding }: { finding: Pick<Finding, "severity" | "dueAt" | "clearedAt" | "returns"> }) {
  if (finding.dueAt) return <Status tone="info">Pending</Status>;
  if (finding.clearedAt && !finding.returns) return <Status tone="info">Cleared</Status>;
  return <SeverityStatus severity={finding.severity} />;
}
