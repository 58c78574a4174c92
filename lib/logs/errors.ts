// Collects each object's errors over successive reads of a log. One tail may be too short to show that an error repeats.

import { LONGEST_BACKOFF } from "@/lib/capi/analysis/backoff";
import type { LoggedError } from "@/lib/capi/cache/log-reading";
import { groupById } from "@/lib/diagnosis/finding";
import type { ObjectRef } from "@/lib/kube/identity";
import type { LogEntry } from "./entries";
import { textOf, withoutIncidentals } from "./excerpt";
import { reconciledIn, spell, subjectsOf } from "./subject";

const MAX_ERRORS = 5;

/** Gives a function that finds the errors of the controller that reconciles an object, oldest first. */
export function indexErrors(entries: readonly LogEntry[]): (cluster: ObjectRef, object: ObjectRef) => LogEntry[] {
  const errors = entries.filter(({ level }) => level === "error");
  const byObject = groupById(errors, ({ fields }) => {
    const reconciled = reconciledIn(fields);
    return reconciled ? spell(reconciled) : "";
  });
  return (cluster, object) => {
    const subjectOf = subjectsOf(cluster, [object]);
    return byObject.get(spell(object))?.filter(({ fields }) => subjectOf(fields) !== undefined) ?? [];
  };
}

/** Reads may overlap, so an entry counts only if it is newer than all that are known. */
export function addErrors(known: readonly LoggedError[], entries: readonly LogEntry[]): LoggedError[] {
  const errors = new Map(known.map((error) => [withoutIncidentals(error.text), error]));
  for (const entry of entries.filter(({ at }) => at > (known[0]?.lastAt ?? -Infinity))) {
    const text = textOf(entry);
    const key = withoutIncidentals(text);
    const before = errors.get(key);
    const { count = 0, firstAt = entry.at } = before && entry.at - before.lastAt <= LONGEST_BACKOFF ? before : {};
    errors.set(key, { text, count: count + 1, firstAt, lastAt: entry.at });
  }
  return [...errors.values()].sort((a, b) => b.lastAt - a.lastAt).slice(0, MAX_ERRORS);
}
