// What pages, alerts and commands all say about a finding beside its summary.
import { formatDuration } from "./duration";
import type { Finding } from "./findings";
import { count } from "./words";

type Course = Pick<Finding, "impact" | "returns" | "lastSeenAt" | "clearedAt" | "closesAt">;

function describeAbsence({ lastSeenAt, clearedAt, closesAt }: Course, now: number): string | undefined {
  const ago = (time: string) => formatDuration(now - Date.parse(time));
  if (clearedAt && closesAt)
    return `cleared ${ago(clearedAt)} ago; closes in ${formatDuration(Date.parse(closesAt) - now)} unless it returns`;
  return lastSeenAt && `last seen ${ago(lastSeenAt)} ago; waiting for a sign of recovery`;
}

/** Such as "1 of 2 workers · returned 3 times". The impact is left out while the fault is away. */
export function describeImpact(finding: Course, now: number): string {
  const { impact, returns, clearedAt } = finding;
  const parts = [!clearedAt && impact, returns && `returned ${count(returns, "time")}`, describeAbsence(finding, now)];
  return parts.filter(Boolean).join(" · ");
}
