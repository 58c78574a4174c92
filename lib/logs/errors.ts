// Collects each object's errors over successive reads of a log. One tail may be too short to show that an error repeats.

import { LONGEST_BACKOFF } from "@/lib/capi/analysis/backoff";
import type { LoggedError } from "@/lib/capi/cache/log-reading";
import { textAt } from "@/lib/kube/fields";
import { groupById } from "@/lib/kube/group-by";
import { displayName, type ObjectRef } from "@/lib/kube/identity";
import type { Fields } from "@/lib/kube/object";
import type { LogEntry } from "./entries";
import { textOf, withoutIncidentals } from "./excerpt";

// A provider's log mixes all tenants. A line is assigned to a cluster by its structured keys, never by its text.

type Named = Omit<ObjectRef, "group">;

function mentionOf(kind: string, value: unknown, namespace: string | undefined): Named[] {
  const parts = typeof value === "string" ? value.split("/") : [textAt(value, "namespace"), textAt(value, "name")];
  const [name, home = namespace, ...rest] = parts.reverse();
  return name && home && rest.length === 0 ? [{ kind, namespace: home, name }] : [];
}

/** Providers differ in case: `MachineSet`, `machineSet`, `machineset`. */
const spell = (named: Named): string => displayName({ ...named, kind: named.kind.toLowerCase() });

/** The object that the controller was reconciling. Cluster API v1.14 names it only under its kind. */
export function reconciledIn(fields: Fields): Named | undefined {
  const kind = textAt(fields, "controllerKind") ?? textAt(fields, "reconciler kind");
  return kind ? mentionOf(kind, fields.name ?? fields[kind], textAt(fields, "namespace"))[0] : undefined;
}

/** Gives a function that names the cluster's object that a line is about, or nothing for anyone else's line. */
export function subjectsOf(cluster: Named, objects: readonly Named[]): (fields: Fields) => string | undefined {
  const own = new Map([cluster, ...objects].map((object) => [spell(object), displayName(object)]));
  return (fields) => {
    const namespace = textAt(fields, "namespace");
    if ((namespace ?? cluster.namespace) !== cluster.namespace) return undefined;
    const reconciled = reconciledIn(fields);
    if (reconciled && reconciled.namespace !== cluster.namespace) return undefined;
    const mentions = Object.entries(fields).flatMap(([key, value]) => mentionOf(key, value, namespace));
    const clusters = [...(reconciled ? [reconciled] : []), ...mentions].filter((named) =>
      /^cluster$/i.test(named.kind),
    );
    if (clusters.some((named) => spell(named) !== spell(cluster))) return undefined;
    // A Machine that is gone is no longer among the objects, and its lines still name its Cluster.
    if (reconciled) return own.has(spell(reconciled)) || clusters.length > 0 ? displayName(reconciled) : undefined;
    return mentions.map((named) => own.get(spell(named))).find(Boolean);
  };
}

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
