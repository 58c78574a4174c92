import { stripVTControlCharacters } from "node:util";
import type { LogLine } from "@/lib/api/controller-log";
import { compareText } from "@/lib/api/words";
import { textAt } from "@/lib/kube/fields";
import type { Fields } from "@/lib/kube/object";
import { timestamp } from "@/lib/kube/time";
import type { LogEntry } from "./entries";

const MAX_TEXT = 2000;
const LEVELS: LogLine["level"][] = ["error", "warning", "info"];

/** What differs between two tries of one thing: the id of the request, its time, and the port that it came from. */
const INCIDENTAL = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\d[T ][\d:.]+|:\d{5}(?=->)/gi;

const tidy = (text: string): string =>
  stripVTControlCharacters(text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text);

/** Keeps the message and the error alone, since other values may hold a whole object, credentials and all. */
export function foldEntries(
  entries: readonly LogEntry[],
  subjectOf: (fields: Fields) => string | undefined,
): LogLine[] {
  const lines = new Map<string, LogLine>();
  for (const { at, level, fields, ...entry } of entries) {
    const object = subjectOf(fields);
    if (!object) continue;
    const cause = textAt(fields, "err") ?? textAt(fields, "error");
    const [message, error] = [tidy(entry.message), cause && tidy(cause)];
    const key = JSON.stringify([level, object, `${message}\n${error}`.replace(INCIDENTAL, "")]);
    const { count = 0, firstAt = timestamp(at) } = lines.get(key) ?? {};
    lines.set(key, { level, object, message, error, count: count + 1, firstAt, lastAt: timestamp(at) });
  }
  return [...lines.values()]
    .reverse()
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || compareText(b.lastAt, a.lastAt));
}
