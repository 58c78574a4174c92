// What pages, alerts and commands all say about a finding beside its summary.
import type { Change, FieldChange } from "./changes";
import { formatDuration } from "./duration";
import type { Finding } from "./findings";
import type { Severity } from "./vocabulary";
import { count, listNames } from "./words";

/** "argocd-controller changed ClusterClass/web spec.patches". */
export function describeChange({ manager, operation, object, fields }: Change): string {
  const name = object.replace(/\/[^/]*\//, "/");
  if (operation === "delete") return `${name} was deleted`;
  const paths = listNames(fields.map(({ field }) => field));
  return manager ? `${manager} changed ${name} ${paths}` : `${name} ${paths} changed`;
}

export const describeValues = ({ from = "unset", to = "unset", valuesWithheld }: FieldChange): string =>
  valuesWithheld ? "values not recorded" : `${from} → ${to}`;

/** A change may be dated after a start that is known only roughly. */
export function describeLead({ at }: Change, startedAt: string): string {
  const lead = Date.parse(startedAt) - Date.parse(at);
  return lead > 0 ? `${formatDuration(lead)} before` : "at about the same time";
}

type Course = Pick<Finding, "impact" | "returns" | "lastSeenAt" | "clearedAt" | "closesAt">;

function describeAbsence({ lastSeenAt, clearedAt, closesAt }: Course, now: number): string | undefined {
  const ago = (time: string) => formatDuration(now - Date.parse(time));
  if (clearedAt && closesAt)
    return `cleared ${ago(clearedAt)} ago; closes in ${formatDuration(Date.parse(closesAt) - now)} unless it returns`;
  return lastSeenAt && `last seen ${ago(lastSeenAt)} ago; waiting for a sign of recovery`;
}

/** Such as "1 of 2 workers up · returned 3 times". The impact is left out while the fault is away. */
export function describeImpact(finding: Course, now: number): string {
  const { impact, returns, clearedAt } = finding;
  const parts = [!clearedAt && impact, returns && `returned ${count(returns, "time")}`, describeAbsence(finding, now)];
  return parts.filter(Boolean).join(" · ");
}

/** False for an advisory, a pending fault, and one that lies in the future, such as certificates about to expire. */
export const isBlocking = ({
  severity,
  nonBlocking,
  dueAt,
}: {
  severity: Severity;
  nonBlocking?: boolean;
  dueAt?: string;
}): boolean => severity !== "info" && !nonBlocking && !dueAt;
