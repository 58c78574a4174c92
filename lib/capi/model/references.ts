import { isFields, textAt } from "@/lib/kube/fields";
import { groupOf, readRef, refTo, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { CONFIG_MAP, SECRET } from "@/lib/kube/kinds";
import { memoize } from "@/lib/kube/memoize";
import { annotationOf, type KubeObject } from "@/lib/kube/object";
import { CLUSTER_CLASS, INFRASTRUCTURE_GROUP, isCapiGroup } from "../names";
import { providerOf } from "../providers";

export interface Reference {
  /** Its field path in the referring object, without list indexes: `spec.files.contentFrom.secret`. */
  path: string;
  /** In the referrer's namespace unless the reference names one, even if the kind turns out to be cluster-scoped. */
  target: ObjectRef;
  /** The reference names no group, and this one is only the likeliest. */
  guessed?: boolean;
}

const named = ({ group, kind }: GroupKind, namespace: string, name: string | undefined): ObjectRef | undefined =>
  name ? { group, kind, namespace, name } : undefined;

function coreTarget(path: string, value: unknown, object: KubeObject, namespace: string): ObjectRef | undefined {
  const name = typeof value === "string" ? value : textAt(value, "name");
  const home = textAt(value, "namespace") ?? namespace;
  if (path === "spec.topology.class") {
    return named(CLUSTER_CLASS, textAt(object, "spec.topology.classNamespace") ?? namespace, name);
  }
  if (path === "spec.topology.classRef") return named(CLUSTER_CLASS, home, name);
  if (/\.(bootstrap\.dataSecretName|(contentFrom|passwdFrom)\.secret)$/.test(path)) return named(SECRET, home, name);

  const target = readRef(value, namespace);
  const isSecret = !target && typeof value !== "string" && /[sS]ecretRef$/.test(path);
  return isSecret ? named(SECRET, home, name) : target;
}

/** A reference with a kind and no group, such as an identityRef, usually means an infrastructure provider's kind. */
function withGroup(path: string, target: ObjectRef, object: KubeObject): Reference {
  if (target.group !== "" || [SECRET.kind, CONFIG_MAP.kind].includes(target.kind)) return { path, target };
  const own = groupOf(object.apiVersion);
  return { path, target: { ...target, group: isCapiGroup(own) ? INFRASTRUCTURE_GROUP : own }, guessed: true };
}

const isReferenceKey = memoize((key: string) => /Refs?$|Template$|Name$|^(ref|secret|class|resources)$/.test(key));

/** The host that an infrastructure machine runs on, where an annotation names it. */
export function hostReferenceOf(object: KubeObject): Reference | undefined {
  const from = refTo(object);
  const named = providerOf(from).hostAnnotations?.[from.kind];
  const [namespace, name] = (named && annotationOf(object, named.annotation)?.split("/")) ?? [];
  if (!named || !namespace || !name) return undefined;
  return { path: `metadata.annotations[${named.annotation}]`, target: { ...named.host, namespace, name } };
}

/** Every object that this one names. A reference whose kind cannot be told is left out. */
export function referencesOf(object: KubeObject): Reference[] {
  const from = refTo(object);
  const { readReference } = providerOf(from);
  const found: Reference[] = [];

  const visit = (value: unknown, path: string, mayRefer: boolean): void => {
    if (Array.isArray(value)) return value.forEach((item) => visit(item, path, mayRefer));
    const target = mayRefer && (readReference?.(path, value, from) ?? coreTarget(path, value, object, from.namespace));
    if (target) found.push(withGroup(path, target, object));
    else if (isFields(value))
      for (const key in value) {
        const isReference = isReferenceKey(key);
        if (isReference || typeof value[key] === "object") visit(value[key], `${path}.${key}`, isReference);
      }
  };
  visit(object.spec, "spec", false);
  const host = hostReferenceOf(object);
  return host ? [...found, host] : found;
}
