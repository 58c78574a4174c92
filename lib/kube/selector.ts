import { fieldsAt, listAt, textAt, textsAt } from "./fields";

function meets(requirement: unknown, labels: Record<string, string>): boolean {
  const value = labels[textAt(requirement, "key") ?? ""];
  const isListed = value !== undefined && textsAt(requirement, "values").includes(value);
  const byOperator: Record<string, boolean> = {
    In: isListed,
    NotIn: !isListed,
    Exists: value !== undefined,
    DoesNotExist: value === undefined,
  };
  return byOperator[textAt(requirement, "operator") ?? ""] === true;
}

/** A Kubernetes label selector. An empty one matches everything. */
export const matchesSelector = (selector: unknown, labels: Record<string, string> = {}): boolean =>
  Object.entries(fieldsAt(selector, "matchLabels") ?? {}).every(([key, value]) => labels[key] === value) &&
  listAt(selector, "matchExpressions").every((requirement) => meets(requirement, labels));
