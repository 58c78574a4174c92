import { fieldsAt, listAt, textAt, textsAt } from "./fields";
import type { Fields } from "./object";

function meets(requirement: unknown, labels: Fields): boolean {
  const value = labels[textAt(requirement, "key") ?? ""];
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
