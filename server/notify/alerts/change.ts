// Compares the findings with what a receiver was last sent, and gives the notifications that are due.
import type { Finding } from "@/lib/api/findings";
import type { Severity } from "@/lib/api/vocabulary";
import { isWorseThan } from "@/lib/views/silences";

export interface AlertChange {
  /** All but `firing` end the alert. Only `resolved` says that the fault is gone. */
  status: "firing" | "resolved" | "silenced" | "downgraded" | "unwatched";
  finding: Finding;
  /** As the receiver knows it. Absent for a new alert. */
  told?: Finding;
}

export interface AlertStates {
  /** By id, worst and oldest first. */
  open: ReadonlyMap<string, Finding>;
  /** By id, of those that are not open. The rest keep firing. */
  ended: ReadonlyMap<string, AlertChange["status"]>;
}

export function changesSince(
  firing: ReadonlyMap<string, Finding>,
  alertStates: AlertStates,
  minSeverity: Severity,
): AlertChange[] {
  const changes: AlertChange[] = [];
  for (const finding of alertStates.open.values()) {
    const told = firing.get(finding.id);
    const isMinor = isWorseThan({ severity: minSeverity }, finding);
    const status = finding.silence ? "silenced" : isMinor ? "downgraded" : "firing";
    if (status === "firing" ? told?.severity !== finding.severity : told) changes.push({ status, finding, told });
  }
  for (const [id, status] of alertStates.ended) {
    const told = firing.get(id);
    if (told) changes.push({ status, finding: told, told });
  }
  return changes;
}
