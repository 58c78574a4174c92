// What a receiver has yet to hear: the findings, against what it was last told.
import type { Finding } from "@/lib/api/findings";
import type { Severity } from "@/lib/api/vocabulary";
import { isWorseThan } from "@/lib/views/silences";

export interface Change {
  /** All but `firing` end the alert. Only `resolved` says that the fault is gone. */
  status: "firing" | "resolved" | "silenced" | "downgraded" | "unwatched";
  finding: Finding;
  /** As the receiver knows it. Absent for a new alert. */
  told?: Finding;
}

export interface Outlook {
  /** By id, worst and oldest first. */
  open: ReadonlyMap<string, Finding>;
  /** By id, of those that are not open. The rest keep firing. */
  ended: ReadonlyMap<string, Change["status"]>;
}

export function changesSince(firing: ReadonlyMap<string, Finding>, outlook: Outlook, minSeverity: Severity): Change[] {
  const changes: Change[] = [];
  for (const finding of outlook.open.values()) {
    const told = firing.get(finding.id);
    const isMinor = isWorseThan({ severity: minSeverity }, finding);
    const status = finding.silence ? "silenced" : isMinor ? "downgraded" : "firing";
    if (status === "firing" ? told?.severity !== finding.severity : told) changes.push({ status, finding, told });
  }
  for (const [id, status] of outlook.ended) {
    const told = firing.get(id);
    if (told) changes.push({ status, finding: told, told });
  }
  return changes;
}
