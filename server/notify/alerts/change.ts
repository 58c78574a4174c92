// What a receiver has yet to hear: the findings, against what it was last told.
import type { Finding } from "@/lib/api/findings";
import type { Severity } from "@/lib/api/vocabulary";
import { isWorseThan } from "@/lib/views/silences";

export interface Change {
  /** All but `firing` end the alert. Only `resolved` says that the fault is gone. */
  status: "firing" | "resolved" | "silenced" | "downgraded";
  finding: Finding;
  /** As the receiver knows it. Absent for a new alert. */
  told?: Finding;
}

export interface Outlook {
  /** By id, worst and oldest first. */
  open: ReadonlyMap<string, Finding>;
  /** Asked about a finding that is not open. */
  isResolved(finding: Finding): boolean;
}

export function changesSince(firing: ReadonlyMap<string, Finding>, outlook: Outlook, minSeverity: Severity): Change[] {
  const changes: Change[] = [];
  for (const finding of outlook.open.values()) {
    const told = firing.get(finding.id);
    const isMinor = isWorseThan({ severity: minSeverity }, finding);
    const status = finding.silence ? "silenced" : isMinor ? "downgraded" : "firing";
    if (status === "firing" ? told?.severity !== finding.severity : told) changes.push({ status, finding, told });
  }
  for (const told of firing.values())
    if (!outlook.open.has(told.id) && outlook.isResolved(told))
      changes.push({ status: "resolved", finding: told, told });
  return changes;
}
