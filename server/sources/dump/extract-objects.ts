import { trim } from "@/lib/capi/providers";
import { isFields, listAt, textAt } from "@/lib/kube/fields";
import type { Fields, KubeObject } from "@/lib/kube/object";
import { DumpError } from "./dump-error";
import type { Documents } from "./parse-yaml";

const IDENTITY = ["apiVersion", "kind", "metadata.name"];

const isList = (value: Fields): boolean =>
  !textAt(value, "metadata.name") && (Array.isArray(value.items) || /List$/.test(textAt(value, "kind") ?? ""));

/** A kubeconfig or a kustomization has an apiVersion and a kind too, but its own fields in place of an object's. */
function looksLikeObject(value: Fields): boolean {
  const typeFields = ["apiVersion", "kind"].filter((field) => field in value).length;
  if ("metadata" in value) return typeFields > 0;
  return typeFields === 2 && ("spec" in value || "status" in value || Object.keys(value).length === 2);
}

/** Every object in the documents, trimmed. A damaged one is an error, because leaving it out could hide a fault. */
export function extractObjects({ documents, lineOf }: Documents): KubeObject[] {
  const objects: KubeObject[] = [];

  function readList(list: Fields): void {
    const kind = textAt(list, "kind");
    // kubectl writes a List's kind after its items.
    if (!kind && list.apiVersion === "v1") {
      throw new DumpError("this List has no kind. Was the file cut short?", lineOf?.(list));
    }
    // The API server leaves the type off the items of a list such as PodList.
    const itemKind = kind?.replace(/List$/, "");
    const itemType = itemKind ? { apiVersion: list.apiVersion, kind: itemKind } : undefined;
    listAt(list, "items").forEach((item, index) => read(item, `item ${index + 1}`, "apiVersion" in list, itemType));
  }

  function read(value: unknown, place: string, inList = false, type?: Fields): void {
    if (Array.isArray(value)) return value.forEach((item, index) => read(item, `item ${index + 1}`));
    if (!isFields(value)) return;
    if (isList(value)) return readList(value);

    const typed = type && !value.kind ? { ...value, ...type } : value;
    const object = trim(typed);
    if (object) objects.push(object);
    else if (looksLikeObject(typed) || (inList && ("metadata" in typed || "apiVersion" in typed))) {
      const missing = IDENTITY.filter((path) => !textAt(typed, path)).join(" and no ");
      const kind = textAt(typed, "kind");
      throw new DumpError(`${place}${kind ? ` (${kind})` : ""} has no ${missing}`, lineOf?.(value));
    }
  }

  documents.forEach((document, index) => read(document, `document ${index + 1}`));
  return objects;
}
