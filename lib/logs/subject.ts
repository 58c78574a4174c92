// A provider's log mixes all tenants. A line is assigned to a cluster by its structured keys, never by its text.
import { textAt } from "@/lib/kube/fields";
import { displayName, type ObjectRef } from "@/lib/kube/identity";
import type { Fields } from "@/lib/kube/object";

type Named = Omit<ObjectRef, "group">;

function mentionOf(kind: string, value: unknown, namespace: string | undefined): Named[] {
  const parts = typeof value === "string" ? value.split("/") : [textAt(value, "namespace"), textAt(value, "name")];
  const [name, home = namespace, ...rest] = parts.reverse();
  return name && home && rest.length === 0 ? [{ kind, namespace: home, name }] : [];
}

/** Providers differ in case: `MachineSet`, `machineSet`, `machineset`. */
export const spell = (named: Named): string => displayName({ ...named, kind: named.kind.toLowerCase() });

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
