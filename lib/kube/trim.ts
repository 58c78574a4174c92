import {
  CONTRACT_FIELDS,
  CONTROLLER_FLAG,
  FIELDS_BY_KIND,
  OPAQUE_KEYS,
  REFERENCE_FIELDS,
  REFERENCE_KEY,
  REFERENCE_SHAPE,
  SECRET_NAME_KEYS,
} from "./allow-list";
import { fieldsAt, isFields, textAt } from "./fields";
import { groupOf, kindKey } from "./identity";
import { CRD } from "./kinds";
import { memoize } from "./memoize";
import type { Fields, KubeObject } from "./object";
import { withStatusSchemas } from "./status-schema";
import { intern, trimMetadata, unlessEmpty } from "./trim-metadata";

/** The allowed paths as a tree. A leaf is an empty map. */
type Shape = Map<string, Shape>;

function shapeOf(paths: readonly string[]): Shape {
  const root: Shape = new Map();
  for (const path of paths) {
    const steps = path.split(/(?<!\\)\./).map((step) => step.replaceAll("\\.", "."));
    steps.reduce((shape, step) => shape.get(step) ?? shape.set(step, new Map()).get(step)!, root);
  }
  return root;
}

const LEAF: Shape = new Map();
const REFERENCE = shapeOf(REFERENCE_FIELDS);
const SHAPE_BY_KIND = new Map(Object.entries(FIELDS_BY_KIND).map(([kind, paths]) => [kind, shapeOf(paths)]));

// Deeper than any real object, and shallow enough that nothing downstream can overflow the stack.
const MAX_DEPTH = 24;

const isReferenceKey = memoize((key: string) => REFERENCE_KEY.test(key));

const hasReferenceShape = (value: unknown): boolean =>
  textAt(value, "name") !== undefined && Object.keys(value as Fields).every((key) => REFERENCE_SHAPE.has(key));

function isReference(key: string, value: unknown): boolean {
  if (Array.isArray(value))
    return value.length > 0 && value.every((item) => !Array.isArray(item) && isReference(key, item));
  return hasReferenceShape(value) || (isReferenceKey(key) && REFERENCE_FIELDS.some((field) => textAt(value, field)));
}

/** Kubernetes' own limit for a condition's message, which a provider's CRD need not enforce. */
const MAX_TEXT = 32_768;

function share(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value.length > MAX_TEXT ? `${value.slice(0, MAX_TEXT - 1)}…` : intern(value);
}

function keepControllerFlags(words: unknown): string[] | undefined {
  if (!Array.isArray(words)) return undefined;
  const takesValue = (word: unknown) =>
    typeof word === "string" && /^--?(namespace|watch-filter|feature-gates)$/.test(word);
  return words.filter(
    (word, index): word is string =>
      typeof word === "string" && (CONTROLLER_FLAG.test(word) || takesValue(words[index - 1])),
  );
}

function pickField(key: string, value: unknown, shape: Shape | undefined, references: boolean, depth: number): unknown {
  const allowed = shape?.get(key) ?? shape?.get("*");
  if (allowed && !references && (key === "args" || key === "command")) return keepControllerFlags(value);
  // User data is a script for some providers, and a reference to one for others.
  const isOpaque = OPAQUE_KEYS.has(key) && !(key === "userData" && hasReferenceShape(value));
  if (!references || isOpaque) return allowed && pick(value, allowed, false, depth);
  if (typeof value !== "object") return pick(value, SECRET_NAME_KEYS.has(key) ? LEAF : allowed, false, depth);
  return isReference(key, value) ? pick(value, REFERENCE, false, depth) : pick(value, allowed, true, depth);
}

/** Copies what `shape` allows and, with `references`, every reference at any depth. */
function pick(value: unknown, shape: Shape | undefined, references: boolean, depth = 0): unknown {
  if (value === null || depth > MAX_DEPTH) return undefined;
  if (Array.isArray(value)) {
    const items = value.map((item) => pick(item, shape, references, depth + 1)).filter((item) => item !== undefined);
    return unlessEmpty(items);
  }
  if (!isFields(value)) return shape?.size === 0 ? share(value) : undefined;
  let kept: Record<string, unknown> | undefined;
  for (const key in value) {
    const field = pickField(key, value[key], shape, references, depth + 1);
    if (field !== undefined && key !== "__proto__") (kept ??= {})[key] = field;
  }
  return kept;
}

/** In place, because nearly all of a status is kept, and a copy is slow to make and larger than what JSON.parse built. */
function trimStatus(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null) return share(value);
  if (depth > MAX_DEPTH) return null;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) value[index] = trimStatus(value[index], depth + 1);
    return value;
  }
  const fields = value as Record<string, unknown>;
  for (const key in fields) {
    const field = fields[key];
    if (key === "nodeInfo") fields[key] = { kubeletVersion: textAt(field, "kubeletVersion") };
    else if (OPAQUE_KEYS.has(key) || key === "__proto__") delete fields[key];
    else fields[key] = trimStatus(field, depth + 1);
  }
  return fields;
}

/** Whether `trim` keeps what lies at this path below `status`. */
export const keepsStatusField = (steps: readonly string[]): boolean =>
  steps.every(
    (step, index) => !OPAQUE_KEYS.has(step) && (steps[index - 1] !== "nodeInfo" || step === "kubeletVersion"),
  );

function trim(raw: unknown, spec: Shape): KubeObject | undefined {
  const apiVersion = intern(textAt(raw, "apiVersion"));
  const kind = intern(textAt(raw, "kind"));
  const name = intern(textAt(raw, "metadata.name"));
  if (!apiVersion || !kind || !name) return undefined;

  const metadata = trimMetadata(fieldsAt(raw, "metadata"), name, kind);
  const shape = SHAPE_BY_KIND.get(kindKey({ group: groupOf(apiVersion), kind }));
  if (shape?.size === 0) return { apiVersion, kind, metadata };

  const body = shape ? pick(raw, shape, false) : { spec: pick(fieldsAt(raw, "spec"), spec, true) };
  const status = trimStatus(fieldsAt(raw, "status")) as Fields | undefined;
  const object = { apiVersion, kind, metadata, ...(body as Fields | undefined), status };
  return kind === CRD.kind ? withStatusSchemas(object, raw) : object;
}

/**
 * Builds the function that cuts an object down to `allow-list.ts` and these further fields under `spec`.
 * It is idempotent, and returns undefined for a value without an apiVersion, a kind and a name.
 * The result takes over the status of what it is given, so pass a copy of anything that will change later.
 */
export function createTrim(specFields: readonly string[]): (raw: unknown) => KubeObject | undefined {
  const spec = shapeOf([...CONTRACT_FIELDS, ...specFields]);
  return (raw) => trim(raw, spec);
}
