import { Status } from "@/components/ui/status";
import type { Finding } from "@/lib/api/findings";
import { SeverityStatus } from "./severity-status";

/** A pending fault needs nobody yet, so it gets no colour. */
export const FindingStatus = ({ finding }: { finding: Pick<Finding, "severity" | "dueAt"> }) =>
  finding.dueAt ? <Status tone="info">Pending</Status> : <SeverityStatus severity={finding.severity} />;
