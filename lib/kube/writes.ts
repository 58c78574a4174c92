import { isFields } from "./fields";
import type { ApiKind } from "./kinds";
import type { Fields, KubeObject } from "./object";

/** One change to one object, as that object was just read. */
export interface Write {
  object: KubeObject;
  /** In the version that the object was read in: a status field's path depends on it. */
  kind: ApiKind;
  /** A JSON merge patch. Absent: delete the object. */
  patch?: Fields;
  subresource?: "status";
}

export interface WriteRequest {
  method: "PATCH" | "DELETE";
  path: string;
  contentType: string;
  body: Fields;
}

/** The request, with the UID and resourceVersion that were read as its preconditions. */
export function requestFor({ object, kind, patch, subresource }: Write): WriteRequest {
  const { name, namespace, uid, resourceVersion } = object.metadata;
  const root = kind.group ? ["apis", kind.group, kind.version] : ["api", kind.version];
  const parts = [
    ...root,
    ...(namespace ? ["namespaces", namespace] : []),
    kind.plural,
    name,
    ...(subresource ? [subresource] : []),
  ];
  const path = `/${parts.map(encodeURIComponent).join("/")}`;
  if (!patch) {
    const body = { apiVersion: "v1", kind: "DeleteOptions", preconditions: { uid, resourceVersion } };
    return { method: "DELETE", path, contentType: "application/json", body };
  }
  const metadata = { ...(isFields(patch.metadata) && patch.metadata), uid, resourceVersion };
  return { method: "PATCH", path, contentType: "application/merge-patch+json", body: { ...patch, metadata } };
}

/** The paths to a patch's values, as lists of keys: a label's key has dots of its own. */
function leavesOf(patch: Fields, path: string[] = []): string[][] {
  return Object.entries(patch).flatMap(([key, value]) =>
    isFields(value) ? leavesOf(value, [...path, key]) : [[...path, key]],
  );
}

/** What an object has at each place that a patch touches. Null: nothing. */
export function patchedFields(patch: Fields, object: Fields): Fields {
  const valueAt = (path: string[]) =>
    path.reduce<unknown>((value, key) => (isFields(value) ? value[key] : undefined), object);
  return Object.fromEntries(leavesOf(patch).map((path) => [path.join("."), valueAt(path) ?? null]));
}

/** A patch to the wrong path or subresource succeeds and changes nothing, so the answer must be checked. */
export function tookEffect(patch: Fields, returned: Fields): boolean {
  // A defaulting webhook passes the object through Go, which drops a false such as `spec.paused`.
  const valuesIn = (object: Fields) =>
    JSON.stringify(patchedFields(patch, object), (_, value: unknown) => (value === false ? null : value));
  return valuesIn(returned) === valuesIn(patch);
}
