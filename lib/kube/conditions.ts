import { asText, asTime, isFields, listAt } from "./fields";

export interface Condition {
  family: "v1beta1" | "v1beta2";
  type: string;
  status: "True" | "False" | "Unknown";
  reason?: string;
  message?: string;
  severity?: string;
  /** In the v1beta1 family this moves with the reason or message too, so it may be younger than the trouble. */
  since?: number;
  /** It stands for a field such as `status.errorMessage`, whose path is its type. */
  isField?: boolean;
}

// Typed without quotes, YAML makes these booleans.
const statusOf = (status: unknown): Condition["status"] =>
  status === "True" || status === true ? "True" : status === "False" || status === false ? "False" : "Unknown";

/** Appends them to `conditions`, which it returns. */
export function readConditions(
  root: unknown,
  path: string,
  family: Condition["family"],
  conditions: Condition[] = [],
): Condition[] {
  for (const raw of listAt(root, path)) {
    const type = isFields(raw) && asText(raw.type);
    if (!type) continue;
    conditions.push({
      family,
      type,
      status: statusOf(raw.status),
      reason: asText(raw.reason),
      message: asText(raw.message),
      severity: asText(raw.severity),
      since: asTime(raw.lastTransitionTime),
    });
  }
  return conditions;
}

export const isTrue = (condition: Condition): boolean => condition.status === "True";
export const isFalse = (condition: Condition): boolean => condition.status === "False";
export const isNotTrue = (condition: Condition): boolean => condition.status !== "True";

export const hasReason =
  (...reasons: string[]) =>
  (condition: Condition): boolean =>
    reasons.includes(condition.reason ?? "");

export const timesOf = (conditions: readonly Condition[]): (number | undefined)[] =>
  conditions.map(({ since }) => since);

export function describeCondition({ type, status, reason, message, isField }: Condition): string {
  return `${type}${isField ? "" : ` is ${status}`}${reason ? ` (${reason})` : ""}${message ? `: ${message.trim()}` : ""}`;
}
