import { flagAt, isFields, textAt } from "@/lib/kube/fields";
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
  /** It says itself that its target need not exist. */
  optional?: boolean;
}

const named = ({ group, kind }: GroupKind, namespace: string, name: string | undefined): ObjectRef | undefined =>
  name ? { group, kind, namespace, name } : undefined;

/** Providers name such a key after what it refers to. */
const kindByKey = memoize((key: string): GroupKind | false => {
  if (/(secrets?|credentials?)(Ref|Reference|KeyRef)?$/i.test(key)) return SECRET;
  return /configMaps?(Ref|Reference|KeyRef)?$/i.test(key) && CONFIG_MAP;
});

/** A reference's own kind comes first, then the profile's, then the one that its key suggests. */
function targetOf(
  path: string,
  key: string,
  value: unknown,
  object: KubeObject,
  from: ObjectRef,
): ObjectRef | undefined {
  const isBareName = typeof value === "string";
  const name = isBareName ? value : textAt(value, "name");
  const home = textAt(value, "namespace") ?? from.namespace;
  if (path === "spec.topology.class")
    return named(CLUSTER_CLASS, textAt(object, "spec.topology.classNamespace") ?? home, name);
  if (path === "spec.topology.classRef") return named(CLUSTER_CLASS, home, name);
  if (path.endsWith(".bootstrap.dataSecretName")) return named(SECRET, home, name);

  const { readReference, referenceKinds } = providerOf(from);
  let known: GroupKind | undefined;
  for (const end in referenceKinds) if (path.endsWith(end)) known ??= referenceKinds[end];
  const spelled = readReference?.(path, value, from) ?? readRef(value, from.namespace);
  if (spelled) return spelled.group === "" && spelled.kind === known?.kind ? named(known, home, name) : spelled;
  const kind = known ?? (!isBareName && kindByKey(key));
  return kind ? named(kind, home, name) : undefined;
}

/** A reference with a kind and no group, such as an identityRef, usually means an infrastructure provider's kind. */
function withGroup(path: string, target: ObjectRef, object: KubeObject): Reference {
  if (target.group !== "" || [SECRET.kind, CONFIG_MAP.kind].includes(target.kind)) return { path, target };
  const own = groupOf(object.apiVersion);
  return { path, target: { ...target, group: isCapiGroup(own) ? INFRASTRUCTURE_GROUP : own }, guessed: true };
}

/** Of the plain values that the allow-list keeps, only these may name an object. */
const mayBeBareName = memoize((key: string) => /(Ref|Name|Pool)$|^class$/.test(key));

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
  const found: Reference[] = [];

  const visit = (value: unknown, path: string, key: string): void => {
    if (Array.isArray(value)) return value.forEach((item) => visit(item, path, key));
    const mayRefer = !isFields(value) || "name" in value || "secretName" in value;
    const target = mayRefer && targetOf(path, key, value, object, from);
    if (target) {
      const reference = withGroup(path, target, object);
      found.push(flagAt(value, "optional") ? { ...reference, optional: true } : reference);
    } else if (isFields(value))
      for (const key in value)
        if (typeof value[key] === "object" || mayBeBareName(key)) visit(value[key], `${path}.${key}`, key);
  };
  if (object.spec) visit(object.spec, "spec", "spec");
  const host = hostReferenceOf(object);
  return host ? [...found, host] : found;
}
