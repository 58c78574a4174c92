import { textAt } from "./fields";
import { memoize } from "./memoize";
import type { KubeObject } from "./object";

export interface GroupKind {
  /** Empty for the core group. */
  group: string;
  kind: string;
}

export interface ObjectRef extends GroupKind {
  /** Empty for a cluster-scoped object. */
  namespace: string;
  name: string;
}

export const groupOf = memoize((apiVersion: string) => apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/"))));

export const versionOf = (apiVersion: string): string => apiVersion.slice(apiVersion.indexOf("/") + 1);

export const refTo = ({ apiVersion, kind, metadata }: KubeObject): ObjectRef => ({
  group: groupOf(apiVersion),
  kind,
  namespace: metadata.namespace ?? "",
  name: metadata.name,
});

/** Computes a value once for each kind. */
export function perKind<Value extends NonNullable<unknown>>(
  compute: (kind: GroupKind) => Value,
): (kind: GroupKind) => Value {
  const inGroup = memoize((group: string) => memoize((kind: string) => compute({ group, kind })));
  return ({ group, kind }) => inGroup(group)(kind);
}

/** The same string each time, so that a Map need not hash it again. */
export const kindKey = perKind(({ group, kind }) => `${group}/${kind}`);

export const sameKind = (a: GroupKind, b: GroupKind): boolean => a.kind === b.kind && a.group === b.group;

export const isKind = (object: KubeObject, { group, kind }: GroupKind): boolean =>
  object.kind === kind && groupOf(object.apiVersion) === group;

/** Identity inside one management cluster. It has the group, because other projects have a Cluster or Machine too. */
export const objectKey = ({ group, kind, namespace, name }: ObjectRef): string =>
  // `join` makes one flat string. V8 keeps a template literal as linked pieces, at twice the memory.
  [group, kind, namespace, name].join("/");

export const keyOf = (object: KubeObject): string => objectKey(refTo(object));

/** The public spelling of an object: `Kind/namespace/name`, or `Kind//name` if cluster-scoped. */
export const displayName = ({ kind, namespace, name }: Omit<ObjectRef, "group">): string =>
  `${kind}/${namespace}/${name}`;

/** "MachineDeployment workers". */
export const nameOf = ({ kind, name }: Pick<ObjectRef, "kind" | "name">): string => `${kind} ${name}`;

export function parseDisplayName(text: string): Omit<ObjectRef, "group"> | undefined {
  const [kind, namespace, name, ...rest] = text.split("/");
  return kind && namespace !== undefined && name && rest.length === 0 ? { kind, namespace, name } : undefined;
}

/** Reads a reference that has `apiVersion` or `apiGroup`. Without a namespace of its own it takes the referrer's. */
export function readRef(value: unknown, namespace: string): ObjectRef | undefined {
  const kind = textAt(value, "kind");
  const name = textAt(value, "name");
  if (!kind || !name) return undefined;
  return {
    group: textAt(value, "apiGroup") ?? groupOf(textAt(value, "apiVersion") ?? ""),
    kind,
    namespace: textAt(value, "namespace") ?? namespace,
    name,
  };
}

export function parseObjectKey(key: string): ObjectRef | undefined {
  const slash = key.indexOf("/");
  const rest = parseDisplayName(key.slice(slash + 1));
  return rest && { group: key.slice(0, slash), ...rest };
}
