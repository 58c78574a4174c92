// The text form of a Kubernetes label selector, as `kubectl --selector` takes it. It needs no zod, so the browser has it too.
import type { V1LabelSelectorRequirement } from "@kubernetes/client-node";

const NAME = /^[a-z\d](?:[\w.-]{0,61}[a-z\d])?$/i;
const PREFIX = /^[a-z\d](?:[a-z\d.-]{0,251}[a-z\d])?$/;

export function isLabelKey(key: string): boolean {
  const [name = "", prefix, ...rest] = key.split("/").reverse();
  return NAME.test(name) && (prefix === undefined || PREFIX.test(prefix)) && rest.length === 0;
}

function splitTerm(term: string): V1LabelSelectorRequirement {
  const [, setKey, word, list] = /^(\S+)\s+(in|notin)\s*\(([^()]*)\)$/.exec(term) ?? [];
  if (setKey) return { key: setKey, operator: word === "in" ? "In" : "NotIn", values: list?.split(",") };
  const [, key, sign, value = ""] = /^([^=!]+)(==|=|!=)([^=]*)$/.exec(term) ?? [];
  if (key) return { key, operator: sign === "!=" ? "NotIn" : "In", values: [value] };
  return term.startsWith("!") ? { key: term.slice(1), operator: "DoesNotExist" } : { key: term, operator: "Exists" };
}

function parseTerm(term: string): V1LabelSelectorRequirement {
  const parts = splitTerm(term);
  const [key, values] = [parts.key.trim(), parts.values?.map((value) => value.trim())];
  if (isLabelKey(key) && (values ?? []).every((value) => value === "" || NAME.test(value)))
    return { ...parts, key, values };
  throw new Error(`"${term}" is no label selector. Write team=web, env!=prod, env in (dev,test), team or !team`);
}

/** Throws an error that names the term at fault. An empty text selects everything. */
export function parseLabelSelector(text: string): { matchExpressions: V1LabelSelectorRequirement[] } {
  if (text.trim() === "") return { matchExpressions: [] };
  // A comma that a closing bracket follows before any opening one lies inside a set of values.
  return { matchExpressions: text.split(/,(?![^()]{0,1000}\))/).map((term) => parseTerm(term.trim())) };
}

export const LONGEST_SELECTOR = 1000;

/** What is wrong with a selector, if anything. */
export function selectorError(text: string): string | undefined {
  if (text.length > LONGEST_SELECTOR) return `A label selector may have at most ${LONGEST_SELECTOR} characters`;
  try {
    parseLabelSelector(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

function formatTerm({ key, operator, values = [] }: V1LabelSelectorRequirement): string {
  if (operator === "Exists") return key;
  if (operator === "DoesNotExist") return `!${key}`;
  if (values.length === 1) return `${key}${operator === "In" ? "=" : "!="}${values.join()}`;
  return `${key} ${operator.toLowerCase()} (${values.join()})`;
}

/** What a selector asks of one key, in text form. Empty if it asks nothing. */
export const termsOn = (text: string, key: string): string =>
  parseLabelSelector(text)
    .matchExpressions.filter((term) => term.key === key)
    .map(formatTerm)
    .join();

/** The selector with `terms` in place of what it asked of this key. */
export function replaceTermsOn(text: string, key: string, terms: string): string {
  const others = parseLabelSelector(text).matchExpressions.filter((term) => term.key !== key);
  return [...others.map(formatTerm), terms].filter(Boolean).join();
}
