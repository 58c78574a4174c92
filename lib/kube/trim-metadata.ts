import { fieldsAt, flagAt, listAt, numberAt, textAt, textsAt } from "./fields";
import { intern } from "./intern";
import type { FieldClaim, Fields, Metadata, OwnerReference } from "./object";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const TRIMMED = "(trimmed)";
const CLAIMED_FIELDS = ["f:paused", "f:replicas"];

// Conversion webhooks, kapp, Rancher and others park whole objects in annotations, spec and all.
const holdsDocument = (value: string): boolean => value.length > 200 || /[{\n]/.test(value);

function readTextMap(fields: Fields | undefined, rewrite?: (key: string, value: string) => string | undefined) {
  if (!fields) return undefined;
  const map: Record<string, string> = {};
  for (const key in fields) {
    // A value typed without quotes, or left empty, still makes its key present.
    const raw = fields[key];
    const text = typeof raw === "string" ? raw : raw === null || typeof raw === "object" ? "" : JSON.stringify(raw);
    const value = rewrite ? rewrite(key, text) : text;
    if (value !== undefined) map[key] = intern(value);
  }
  return map;
}

function readOwner(owner: unknown): OwnerReference[] {
  const kind = intern(textAt(owner, "kind"));
  const name = intern(textAt(owner, "name"));
  if (!kind || !name) return [];
  const apiVersion = intern(textAt(owner, "apiVersion") ?? "");
  return [
    { apiVersion, kind, name, uid: intern(textAt(owner, "uid")), controller: flagAt(owner, "controller") || undefined },
  ];
}

function readClaim(entry: unknown): FieldClaim[] {
  const spec = fieldsAt(entry, "fieldsV1.f:spec");
  const manager = textAt(entry, "manager");
  const claimed = spec ? CLAIMED_FIELDS.filter((field) => field in spec) : [];
  if (!manager || claimed.length === 0) return [];
  const fields = Object.fromEntries(claimed.map((field) => [field, {}]));
  return [{ manager, time: textAt(entry, "time"), fieldsV1: { "f:spec": fields } }];
}

/** A copy, because V8 leaves spare room in an array that was grown item by item, and the cache would keep that. */
export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list.slice() : undefined);

/** `confidential` is for Secrets, where any annotation's value may be derived from the data. */
export function trimMetadata(metadata: unknown, name: string, confidential: boolean): Metadata {
  return {
    name,
    namespace: intern(textAt(metadata, "namespace")),
    uid: textAt(metadata, "uid"),
    resourceVersion: textAt(metadata, "resourceVersion"),
    generation: numberAt(metadata, "generation"),
    creationTimestamp: textAt(metadata, "creationTimestamp"),
    deletionTimestamp: textAt(metadata, "deletionTimestamp"),
    labels: readTextMap(fieldsAt(metadata, "labels")),
    annotations: readTextMap(fieldsAt(metadata, "annotations"), (key, value) => {
      if (key === LAST_APPLIED) return undefined;
      return value !== "" && (confidential || holdsDocument(value)) ? TRIMMED : value;
    }),
    finalizers: unlessEmpty(textsAt(metadata, "finalizers").map(intern)),
    ownerReferences: unlessEmpty(listAt(metadata, "ownerReferences").flatMap(readOwner)),
    managedFields: unlessEmpty(listAt(metadata, "managedFields").flatMap(readClaim)),
  };
}
