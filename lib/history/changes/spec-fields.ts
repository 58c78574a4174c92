// Notices a change to any field of a spec, although most of a spec may hold a credential and is never kept.
import { hash } from "node:crypto";
import type { FieldChange } from "@/lib/api/changes";
import { truncate } from "@/lib/api/words";
import { OPAQUE_KEYS } from "@/lib/kube/allow-list";
import { isFields, textAt } from "@/lib/kube/fields";
import { memoize } from "@/lib/kube/memoize";

/** For each path, its value as text if the allow-list keeps it, and otherwise a checksum that stays in memory. */
export interface SpecFields {
  paths: readonly string[];
  values: (string | number)[];
}

/** Below this, a subtree counts as one field. */
const MAX_DEPTH = 8;
const MAX_VALUE = 200;

/** Objects of one kind mostly have the same paths, so they share one list. */
const sharedPaths = memoize((joined: string) => (joined === "" ? [] : joined.split("\n")));

/** Each item's name or class, if those tell the items apart and `trim` has kept every item. */
function itemKeys(items: readonly unknown[], kept: unknown): string[] | undefined {
  if (!Array.isArray(kept) || kept.length !== items.length) return undefined;
  const keys = items.flatMap((item, index) => textAt(kept[index], "name") ?? textAt(item, "class") ?? []);
  return new Set(keys).size === items.length ? keys : undefined;
}

/** Short enough for V8 to store without a separate object, which matters across a fleet's specs. */
const checksum = (text: string): number => parseInt(hash("sha1", text).slice(0, 7), 16);

function valueOf(value: unknown, kept: unknown): string | number {
  if (value === kept && typeof value !== "object") return typeof value === "string" ? value : JSON.stringify(value);
  const json = JSON.stringify(value);
  return kept !== undefined && json === JSON.stringify(kept) ? json : checksum(json);
}

/** `kept` is the same part of the object after `trim`. */
export function specFieldsOf(root: string, untrimmed: unknown, kept: unknown): SpecFields {
  const paths: string[] = [];
  const values: SpecFields["values"] = [];
  function visit(path: string, value: unknown, kept: unknown, depth: number): void {
    if (value === undefined || value === null) return;
    const keys = Array.isArray(value) && depth < MAX_DEPTH ? itemKeys(value, kept) : undefined;
    if (keys) {
      const [items, keptItems] = [value, kept] as [unknown[], unknown[]];
      keys.forEach((key, index) => visit(`${path}[${key}]`, items[index], keptItems[index], depth + 1));
    } else if (isFields(value) && depth < MAX_DEPTH) {
      for (const key in value) {
        const below = OPAQUE_KEYS.has(key) ? MAX_DEPTH : depth + 1;
        visit(`${path}.${key}`, value[key], isFields(kept) ? kept[key] : undefined, below);
      }
    } else {
      paths.push(path.replaceAll("\n", " "));
      values.push(valueOf(value, kept));
    }
  }
  visit(root, untrimmed, kept, 0);
  return { paths: sharedPaths(paths.join("\n")), values: values.slice() };
}

const byPath = ({ paths, values }: SpecFields) => new Map(paths.map((path, index) => [path, values[index]]));

const cut = (text?: string) => text && truncate(text, MAX_VALUE);

export function changedFields(before: SpecFields, after: SpecFields): FieldChange[] {
  const [old, current] = [byPath(before), byPath(after)];
  return [...new Set([...current.keys(), ...old.keys()])].flatMap((field): FieldChange[] => {
    const [from, to] = [old.get(field), current.get(field)];
    if (from === to) return [];
    if (typeof from === "number" || typeof to === "number") return [{ field, valuesWithheld: true }];
    return [{ field, from: cut(from), to: cut(to) }];
  });
}
