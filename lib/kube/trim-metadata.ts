import { fieldsAt, flagAt, listAt, numberAt, textAt, textsAt, valueAt } from "./fields";
import type { FieldClaim, Fields, Metadata, OwnerReference } from "./object";

// Kinds, namespaces, label values and condition types repeat in every object, and JSON.parse gives each its own copy.
const MOST = 20_000;
/** V8 shares shorter strings by itself, and longer ones are messages, which seldom repeat. */
const [SHORTEST, LONGEST] = [11, 100];

let seen: Map<string, string> | undefined;

/** It trades time for memory, which pays only in a process that lives long. */
export function enableInterning(): void {
  seen ??= new Map();
}

export function intern<Text extends string | undefined>(text: Text): Text {
  if (!seen || text === undefined || text.length < SHORTEST || text.length > LONGEST) return text;
  const known = seen.get(text);
  if (known !== undefined) return known as Text;
  if (seen.size >= MOST) seen.clear();
  seen.set(text, text);
  return text;
}

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const TRIMMED = "(trimmed)";
const CLAIMED_FIELDS = ["f:paused", "f:replicas"];
const TEMPLATE_CLAIMS = ["", "f:template.f:spec.", "f:machineTemplate.", "f:machineTemplate.f:spec."].map(
  (prefix) => `${prefix}f:infrastructureRef`,
);
/** These only copy their owner's version, and there are too many to keep a claim for each. */
const COPIES_VERSION = ["Machine", "MachineSet"];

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

function readClaim(entry: unknown, kind: string): FieldClaim[] {
  const spec = fieldsAt(entry, "fieldsV1.f:spec");
  const manager = textAt(entry, "manager");
  if (!spec || !manager) return [];
  const fields: Record<string, Fields> = {};
  for (const field of CLAIMED_FIELDS) if (field in spec) fields[field] = {};
  if (!COPIES_VERSION.includes(kind)) {
    if (valueAt(spec, "f:version")) fields["f:version"] = {};
    // It lies at another depth in each kind of group, and only its manager is of interest.
    if (TEMPLATE_CLAIMS.some((path) => valueAt(spec, path))) fields["f:infrastructureRef"] = {};
    if (valueAt(spec, "f:topology.f:version")) fields["f:topology"] = { "f:version": {} };
    if (valueAt(spec, "f:template.f:spec.f:version")) fields["f:template"] = { "f:spec": { "f:version": {} } };
  }
  return Object.keys(fields).length > 0
    ? [{ manager, time: textAt(entry, "time"), fieldsV1: { "f:spec": fields } }]
    : [];
}

/** A copy, because V8 leaves spare room in an array that was grown item by item, and the cache would keep that. */
export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list.slice() : undefined);

export function trimMetadata(metadata: unknown, name: string, kind: string): Metadata {
  // Any annotation's value may be derived from a Secret's data.
  const confidential = kind === "Secret";
  return {
    name,
    namespace: intern(textAt(metadata, "namespace")),
    uid: textAt(metadata, "uid"),
    resourceVersion: textAt(metadata, "resourceVersion"),
    generation: numberAt(metadata, "generation"),
    creationTimestamp: intern(textAt(metadata, "creationTimestamp")),
    deletionTimestamp: textAt(metadata, "deletionTimestamp"),
    labels: readTextMap(fieldsAt(metadata, "labels")),
    annotations: readTextMap(fieldsAt(metadata, "annotations"), (key, value) => {
      if (key === LAST_APPLIED) return undefined;
      return value !== "" && (confidential || holdsDocument(value)) ? TRIMMED : value;
    }),
    finalizers: unlessEmpty(textsAt(metadata, "finalizers").map(intern)),
    ownerReferences: unlessEmpty(listAt(metadata, "ownerReferences").flatMap(readOwner)),
    managedFields: unlessEmpty(listAt(metadata, "managedFields").flatMap((entry) => readClaim(entry, kind))),
  };
}
