import { trim } from "@/lib/capi/providers";
import { flagAt, isFields, listAt, numberAt, textAt, valueAt } from "@/lib/kube/fields";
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

const REPLICAS = ["replicas", "readyReplicas", "availableReplicas", "updatedReplicas", "upToDateReplicas"];

/** The fields that decide a diagnosis, and that have one type in all of Cluster API's own kinds and control planes. */
const TYPES = [
  { expected: "a number", read: numberAt, paths: ["spec.replicas", ...REPLICAS.map((field) => `status.${field}`)] },
  { expected: "true or false", read: flagAt, paths: ["spec.paused"] },
  {
    expected: "a version such as v1.33.1",
    read: textAt,
    paths: ["spec.version", "spec.template.spec.version", "spec.topology.version"],
  },
  {
    expected: "a list",
    read: (root: unknown, path: string) => Array.isArray(valueAt(root, path)) || undefined,
    paths: ["metadata.ownerReferences", "metadata.finalizers", "status.conditions"],
  },
];

/** A value of the wrong type would read as absent. An API server refuses one, but a dump may have been edited. */
export function wrongTypeIn(object: Fields): string | undefined {
  if (!/^(controlplane\.)?cluster\.x-k8s\.io\//.test(textAt(object, "apiVersion") ?? "")) return undefined;
  for (const { expected, read, paths } of TYPES) {
    const wrong = paths.find((path) => (valueAt(object, path) ?? "") !== "" && read(object, path) === undefined);
    if (wrong) return `expected ${wrong} to be ${expected}`;
  }
}

/**
 * Every object in the documents, trimmed. A damaged one is an error, because leaving it out could hide a fault. So is
 * one in which `mistakeIn` finds something.
 */
export function extractObjects({ documents, lineOf }: Documents, mistakeIn?: typeof wrongTypeIn): KubeObject[] {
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
    const mistake = object && mistakeIn?.(typed);
    if (mistake) throw new DumpError(`${object.kind} ${object.metadata.name}: ${mistake}`, lineOf?.(value));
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
