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

/** Whether a text matches a pattern in which only `*` is special. No pattern makes it backtrack, so anyone may write one. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
