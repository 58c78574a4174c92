// Which fields a CRD allows in its objects' status, so that a custom rule's path can be checked.
import { fieldsAt, flagAt, isFields, listAt, textAt } from "./fields";
import type { Fields, KubeObject } from "./object";

const ANY_FIELD = "x-kubernetes-preserve-unknown-fields";
const MAX_DEPTH = 24;

// Shared, because most fields are one of these.
const NO_FIELDS: Fields = {};
const ANY_FIELDS: Fields = { [ANY_FIELD]: true };

/** An OpenAPI schema with only the names of its fields. A list stands for its items, as in a rule's path. */
function outlineOf(schema: Fields, depth = 0): Fields {
  const { items, properties, additionalProperties: values } = schema;
  if (schema[ANY_FIELD] === true || values === true || depth > MAX_DEPTH) return ANY_FIELDS;
  if (isFields(items)) return outlineOf(items, depth + 1);
  if (isFields(values)) return { additionalProperties: outlineOf(values, depth + 1) };
  if (!isFields(properties)) return NO_FIELDS;
  const fields = Object.entries(properties).map(([name, it]) => [
    name,
    isFields(it) ? outlineOf(it, depth + 1) : NO_FIELDS,
  ]);
  return { properties: Object.fromEntries(fields) as Fields };
}

const STATUS_SCHEMA = "schema.openAPIV3Schema.properties.status";

/** Adds to a trimmed CRD the outline of each served version's status. The whole schema can be a megabyte. */
export function withStatusSchemas(crd: KubeObject, untrimmed: unknown): KubeObject {
  const versions = listAt(crd, "spec.versions").map((version) => {
    const whole = listAt(untrimmed, "spec.versions").find((it) => textAt(it, "name") === textAt(version, "name"));
    const status = flagAt(version, "served") && fieldsAt(whole, STATUS_SCHEMA);
    if (!status) return version;
    return { ...(version as Fields), schema: { openAPIV3Schema: { properties: { status: outlineOf(status) } } } };
  });
  return versions.length > 0 ? { ...crd, spec: { ...crd.spec, versions } } : crd;
}

interface UnknownField {
  version: string;
  /** The longest part of the path that exists, and the fields there. */
  parent: string;
  known: string[];
}

function follow(
  outline: Fields | undefined,
  parent: string,
  steps: string[],
): Omit<UnknownField, "version"> | undefined {
  const [step, ...rest] = steps;
  if (!outline || step === undefined || outline[ANY_FIELD]) return undefined;
  const properties = fieldsAt(outline, "properties") ?? {};
  const next = Object.hasOwn(properties, step) ? properties[step] : outline.additionalProperties;
  return isFields(next) ? follow(next, `${parent}.${step}`, rest) : { parent, known: Object.keys(properties).sort() };
}

/** Where a path such as `status.phase` leaves the schema of one version, or of every served one. Nothing if it may exist. */
export function findUnknownField(crd: KubeObject, path: string, only?: string): UnknownField | undefined {
  const results = listAt(crd, "spec.versions").flatMap((entry) => {
    const version = textAt(entry, "name") ?? "";
    if (!flagAt(entry, "served") || version !== (only ?? version)) return [];
    const unknown = follow(fieldsAt(entry, STATUS_SCHEMA), "status", path.split(".").slice(1));
    return [unknown && { version, ...unknown }];
  });
  return results.includes(undefined) ? undefined : results[0];
}
