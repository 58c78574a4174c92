// Collects each object's errors over successive reads of a log. One tail may be too short to show that an error repeats.

import { LONGEST_BACKOFF } from "@/lib/capi/analysis/backoff";
import type { LoggedError } from "@/lib/capi/cache/log-reading";
import { groupById } from "@/lib/diagnosis/finding";
import { textAt } from "@/lib/kube/fields";
import { type ObjectRef, displayName } from "@/lib/kube/identity";
import type { LogEntry } from "./entries";
import { withoutIncidentals, textOf } from "./excerpt";
import { subjectsOf } from "./subject";

const MAX_ERRORS = 5;

/** Gives a function that finds the errors of the controller that reconciles an object, oldest first. */
export function indexErrors(entries: readonly LogEntry[]): (cluster: ObjectRef, object: ObjectRef) => LogEntry[] {
  const errors = entries.filter(({ level }) => level === "error");
  const byName = groupById(errors, ({ fields }) => `${textAt(fields, "namespace")}/${textAt(fields, "name")}`);
  return (cluster, object) => {
    const subjectOf = subjectsOf(cluster, [object]);
    const named = byName.get(`${object.namespace}/${object.name}`) ?? [];
    return named.filter(({ fields }) => subjectOf(fields)?.toLowerCase() === displayName(object).toLowerCase());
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
