import { stripVTControlCharacters } from "node:util";
import type { LogLine } from "@/lib/api/controller-log";
import { compareText, truncate } from "@/lib/api/words";
import { textAt } from "@/lib/kube/fields";
import type { Fields } from "@/lib/kube/object";
import { timestamp } from "@/lib/kube/time";
import { splitEntries, type LogEntry } from "./entries";
import type { LogRecord } from "./formats";

const MAX_TEXT = 2000;
const LEVELS: LogLine["level"][] = ["error", "warning", "info"];

/** What differs between two tries of one thing: the id of the request, its time, and the port that it came from. */
const INCIDENTAL = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\d[T ][\d:.]{1,20}|:\d{5}(?=->)/gi;

/** An error's text in a form that is equal for two tries that met the same error. */
export const withoutIncidentals = (text: string): string => text.replace(INCIDENTAL, "");

export const tidy = (text: string): string => stripVTControlCharacters(truncate(text, MAX_TEXT));

/** The message and the error alone, since other values may hold a whole object, credentials and all. */
function wordsOf({ message, fields }: LogRecord): Pick<LogLine, "message" | "error"> {
  const cause = textAt(fields, "err") ?? textAt(fields, "error");
  return { message: tidy(message), error: cause && tidy(cause) };
}

export function textOf(record: LogRecord): string {
  const { message, error } = wordsOf(record);
  return [message, error].filter(Boolean).join(": ");
}

export function foldEntries(
  entries: readonly LogEntry[],
  subjectOf: (fields: Fields) => string | undefined,
): LogLine[] {
  const lines = new Map<string, LogLine>();
  for (const entry of entries) {
    const { at, level, fields } = entry;
    const object = subjectOf(fields);
    if (!object) continue;
    const { message, error } = wordsOf(entry);
    const key = JSON.stringify([level, object, withoutIncidentals(`${message}\n${error}`)]);
    const { count = 0, firstAt = timestamp(at) } = lines.get(key) ?? {};
    lines.set(key, { level, object, message, error, count: count + 1, firstAt, lastAt: timestamp(at) });
  }
  return [...lines.values()]
    .reverse()
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || compareText(b.lastAt, a.lastAt));
}

/** The end of a run. A line without structure is kept whole, because a panic has none. */
export function lastWordsIn(tail: string): string[] {
  const lines: { words: string; times: number }[] = [];
  for (const { text, record } of splitEntries(tail)) {
    const [words, last] = [record ? textOf(record) : tidy(text), lines.at(-1)];
    // Each of a provider's controllers says the same as it shuts down.
    if (last?.words === words) last.times++;
    else lines.push({ words, times: 1 });
  }
  return lines.map(({ words, times }) => (times > 1 ? `${words} (${times} times)` : words));
}
