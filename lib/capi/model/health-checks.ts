import { valueAt } from "@/lib/kube/fields";
import { matchesSelector } from "@/lib/kube/selector";
import type { Machine } from "./machine";
import type { Resource } from "./resource";

export const watches = (healthCheck: Resource, { object }: Machine): boolean =>
  matchesSelector(valueAt(healthCheck.object, "spec.selector"), object.metadata.labels);

const LIMITS = [
  "remediation.triggerIf.unhealthyInRange",
  "remediation.triggerIf.unhealthyLessThanOrEqualTo",
  "unhealthyRange",
  "maxUnhealthy",
];

/** The setting beyond which it stops remediating, as "field is value". */
export function describeLimit({ object }: Resource): string | undefined {
  const set = LIMITS.map((field) => ({ field, value: valueAt(object, `spec.${field}`) })).find(
    ({ value }) => value !== undefined,
  );
  return set && `spec.${set.field} is ${JSON.stringify(set.value)}`;
}
