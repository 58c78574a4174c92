// Finds the part of a controller's message that a person would repeat. Go wraps an error once for each caller.
import { stripVTControlCharacters } from "node:util";

const MOST = 120;
/** A shorter part, such as "not found", says too little without the one before it. */
const LEAST = 28;
/** No useful message is longer, and the patterns below then take no time on any text. */
const MOST_READ = 4000;

const REQUEST_ID = /[,(]?\s?\b(?:x-)?request[ -]?id[:=]\s?[\w-]*\)?|\breq-[\da-f-]{36}/gi;

export const withoutRequestIds = (message: string): string => message.replace(REQUEST_ID, "");

/** What differs between two tries, and what only repeats where the error came from. */
const NOISE = [
  /\(combined from similar events\): /g,
  REQUEST_ID,
  /\s?["']?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}["']?/gi,
  /rpc error: code = \w+ desc = /g,
  /\bhttps response error StatusCode: \d+,|\bapi error /g,
  /\sstatus code: \d+/g,
  / \[recovered\]/g,
];

/** A part that only says what was being done, or who passed the error on. */
const WRAPPER =
  /\b(?:fail(?:ed|ure|s)?|unable|cannot|could not|error|but got \d+)\b|^[a-z]+ing [a-z]|^(?:get|post|put|patch|delete) "|(?:is forbidden|is invalid|denied the request|denied request|because)$/i;
/** A summary condition names the condition that it repeats, as in "* Node.Ready: ...". */
const CONDITION_TYPE = /^(?:Node\.)?[A-Z][A-Za-z]{1,60}:(?: |$)/;

export const POINTS_TO_LOG = /^Please check controller logs/;

const SAYS_NOTHING = /^(?:Not[A-Z]\w{1,30}|\d+ of \d+ completed)$/;

/** A cloud's answer is often JSON, of which only the message is for people. */
function withoutJson(text: string): string {
  const start = text.indexOf("{");
  const [, message] = /"(?:message|Message|faultstring)":\s?"((?:[^"\\]|\\.){1,1000})"/.exec(text.slice(start)) ?? [];
  return start >= 0 && message ? `${text.slice(0, start)}${message.replaceAll('\\"', '"')}` : text;
}

/** Cluster API lists what it aggregates as bullets. The first that says more than a name stands for the rest. */
function firstBullet(text: string): string | undefined {
  return [...text.matchAll(/^ *\* (.+)/gm)]
    .map(([, line = ""]) =>
      line.startsWith("Node.") || !CONDITION_TYPE.test(line) ? line : line.replace(CONDITION_TYPE, ""),
    )
    .map((line) => line.replace(/^Node\.Ready: /, ""))
    .find((line) => line !== "" && !line.endsWith(":"));
}

/** Go joins several errors as "[first, second]". The later ones mostly follow from the first, as a failed clean-up does. */
function firstOfAggregate(text: string): string {
  const start = /(?:^|: )\[(?=failed|error|unable)/.exec(text);
  if (!start || !text.endsWith("]")) return text;
  return text.slice(start.index + start[0].length, -1).split(/, (?=failed|error|unable)/)[0] ?? text;
}

function cut(text: string): string {
  if (text.length <= MOST) return text;
  const head = text.slice(0, MOST);
  const clause = Math.max(head.lastIndexOf(". "), head.lastIndexOf(", "), head.lastIndexOf("; "));
  if (clause >= LEAST) return head.slice(0, clause);
  const word = head.lastIndexOf(" ");
  return `${head.slice(0, word >= MOST / 2 ? word : MOST - 1).replace(/\p{Surrogate}/u, "")}…`;
}

/** Empty if the message tells no more than that something is not ready. */
export function innermostError(message: string): string {
  const text = withoutJson(stripVTControlCharacters(message.slice(0, MOST_READ)));
  const line = NOISE.reduce((rest, noise) => rest.replace(noise, ""), firstBullet(text) ?? firstOfAggregate(text))
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim();
  // A colon within quotes belongs to a name.
  const parts = [...new Set(line.match(/(?:"[^"]*"|[^:]|:(?! ))+/g)?.map((part) => part.trim()))].filter(Boolean);
  // Once a sentence has ended, the error has been told. What follows are details, whatever their colons.
  const told = parts.findIndex((part) => /[a-z][.!] [A-Z]/.test(part));
  let from = parts.slice(0, told < 0 ? -1 : told).findLastIndex((part) => WRAPPER.test(part)) + 1;
  const rest = (index: number) => parts.slice(index).join(": ");
  const saysLittle = (index: number) => rest(index).replace(/https?:\S+/g, "").length < LEAST;
  while (from > 0 && saysLittle(from) && (rest(from - 1).length <= MOST || rest(from).startsWith("http"))) from--;
  const error = cut(rest(from).replace(/(?<![.,;: ])[.,;: ]+$/, ""));
  return SAYS_NOTHING.test(error) || POINTS_TO_LOG.test(error) ? "" : error;
}

/** Drops each word with a digit, which takes out most generated names, ids and counts. */
export const withoutNames = (message: string): string =>
  message.replace(/[\w.-]+/g, (word) => (/\d/.test(word) ? "" : word));
