// Typed reads of untyped JSON by dotted path. A value of the wrong type reads as absent, so no object can throw.
import { memoize } from "./memoize";
import type { Fields } from "./object";

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

// Paths are literals in the source, so this stays small.
const splitPaths = new Map<string, string[]>();

export function valueAt(root: unknown, path: string): unknown {
  let steps = splitPaths.get(path);
  if (!steps) splitPaths.set(path, (steps = path.split(".")));
  let value = root;
  for (const step of steps) {
    if (!isFields(value)) return undefined;
    value = value[step];
  }
  return value;
}

/** Kubernetes treats an empty string as unset, and so does this. */
export const asText = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

export const textAt = (root: unknown, path: string): string | undefined => asText(valueAt(root, path));

/** Also reads a whole number that someone has put in quotes, in a dump that they edited. */
export function numberAt(root: unknown, path: string): number | undefined {
  const value = valueAt(root, path);
  if (typeof value === "string") return /^\d{1,15}$/.test(value) ? Number(value) : undefined;
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** Also reads true and false in quotes. */
export function flagAt(root: unknown, path: string): boolean | undefined {
  const value = valueAt(root, path);
  if (typeof value === "string") return /^(true|false)$/i.test(value) ? /^t/i.test(value) : undefined;
  return typeof value === "boolean" ? value : undefined;
}

export function fieldsAt(root: unknown, path: string): Fields | undefined {
  const value = valueAt(root, path);
  return isFields(value) ? value : undefined;
}

export function listAt(root: unknown, path: string): readonly unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

export const textsAt = (root: unknown, path: string): string[] =>
  listAt(root, path).filter((item) => typeof item === "string");

const parseTime = memoize(Date.parse);

/** Milliseconds since the epoch. */
export function asTime(value: unknown): number | undefined {
  const time = typeof value === "string" ? parseTime(value) : NaN;
  return time > 0 ? time : undefined;
}

export const timeAt = (root: unknown, path: string): number | undefined => asTime(valueAt(root, path));
