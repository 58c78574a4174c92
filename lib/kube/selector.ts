import { parseLabelSelector } from "@/lib/api/selector-syntax";
import { fieldsAt, listAt, textAt, textsAt } from "./fields";
import type { Fields } from "./object";

function meets(requirement: unknown, labels: Fields): boolean {
  const key = textAt(requirement, "key") ?? "";
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  const isListed = typeof value === "string" && textsAt(requirement, "values").includes(value);
  const byOperator: Record<string, boolean> = {
    In: isListed,
    NotIn: !isListed,
    Exists: value !== undefined,
    DoesNotExist: value === undefined,
  };
  return byOperator[textAt(requirement, "operator") ?? ""] === true;
}

/** A Kubernetes label selector. An empty one matches everything. */
export const matchesSelector = (selector: unknown, labels: Fields = {}): boolean =>
  Object.entries(fieldsAt(selector, "matchLabels") ?? {}).every(([key, value]) => labels[key] === value) &&
  listAt(selector, "matchExpressions").every((requirement) => meets(requirement, labels));

/** Tests labels against a selector in text form. Without one, everything matches. */
export function selectorMatcher(text = ""): (labels?: Fields) => boolean {
  const selector = parseLabelSelector(text);
  return (labels) => matchesSelector(selector, labels);
}
