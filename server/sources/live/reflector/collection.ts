import { trim } from "@/lib/capi/providers";
import { isFields } from "@/lib/kube/fields";
import { sameKind } from "@/lib/kube/identity";
import { CONFIG_MAP, SECRET, type ApiKind } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";

/** What one list and one watch cover. */
export interface Collection {
  kind: ApiKind;
  /** Absent: every namespace. */
  namespace?: string;
  fieldSelector?: string;
}

const apiVersionOf = ({ group, version }: ApiKind): string => (group ? `${group}/${version}` : version);

export function pathOf({ kind, namespace }: Collection): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `/${kind.group ? "apis" : "api"}/${apiVersionOf(kind)}${scope}/${kind.plural}`;
}

/** Secrets and ConfigMaps are asked for as metadata, with no fallback, so that their data never leaves the server. */
export function acceptFor(kind: ApiKind, form: "object" | "list"): string {
  if (!sameKind(kind, SECRET) && !sameKind(kind, CONFIG_MAP)) return "application/json";
  return `application/json;as=PartialObjectMetadata${form === "list" ? "List" : ""};g=meta.k8s.io;v=v1`;
}

/** The items of a built-in kind's list have no type, and metadata has the type PartialObjectMetadata. */
export function readObject(kind: ApiKind, item: unknown): KubeObject {
  const object = isFields(item) ? trim({ ...item, apiVersion: apiVersionOf(kind), kind: kind.kind }) : undefined;
  if (!object) throw new Error(`the server sent a ${kind.kind} without a name`);
  return object;
}
