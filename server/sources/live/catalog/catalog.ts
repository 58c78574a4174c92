import { isCapiCrd } from "@/lib/capi/cache/watched";
import { referencesOf } from "@/lib/capi/model/references";
import { isCapiGroup, LABEL, PROVIDER } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { listAt, textAt, textsAt, valueAt } from "@/lib/kube/fields";
import {
  isKind,
  keyOf,
  kindKey,
  objectKey,
  refTo,
  sameKind,
  type GroupKind,
  type ObjectRef,
} from "@/lib/kube/identity";
import {
  BUILT_IN_KINDS,
  CRD,
  DEPLOYMENT,
  kindDefinedBy,
  MUTATING_WEBHOOKS,
  VALIDATING_WEBHOOKS,
  type ApiKind,
} from "@/lib/kube/kinds";
import { hasLabel, type KubeObject } from "@/lib/kube/object";

const guardsCapi = (webhook: unknown): boolean =>
  listAt(webhook, "rules").some((rule) => textsAt(rule, "apiGroups").some(isCapiGroup));

const serviceNamespace = (webhook: unknown): string[] => {
  const namespace = textAt(webhook, "clientConfig.service.namespace");
  return namespace ? [namespace] : [];
};

/** The namespaces in which this object shows that a provider runs. */
function providerNamespacesOf(object: KubeObject): string[] {
  if (isKind(object, PROVIDER) || (isKind(object, DEPLOYMENT) && hasLabel(object, LABEL.provider))) {
    return object.metadata.namespace ? [object.metadata.namespace] : [];
  }
  if (isKind(object, CRD) && isCapiCrd(object)) return serviceNamespace(valueAt(object, "spec.conversion.webhook"));
  if (isKind(object, VALIDATING_WEBHOOKS) || isKind(object, MUTATING_WEBHOOKS)) {
    return listAt(object, "webhooks").filter(guardsCapi).flatMap(serviceNamespace);
  }
  return [];
}

export interface CustomKind {
  kind: ApiKind;
  /** Changes whenever the kind's objects must be read again. */
  revision: string;
}

// A CRD's group must have a dot.
const mayBeCustom = (kind: GroupKind): boolean =>
  kind.group.includes(".") && !BUILT_IN_KINDS.some((builtIn) => sameKind(builtIn, kind));

/** Learns from the objects that pass by what else should be watched. */
export class Catalog {
  private readonly crds = new Map<string, CustomKind & { isCapi: boolean }>();
  /** Only grows. Forgetting a kind would take a count for each object, to save one idle watch. */
  private readonly referred = new Map<string, GroupKind>();
  private readonly namespacesByWitness = new Map<string, string[]>();

  /** `extraKinds` are watched although nothing refers to them. */
  constructor(
    private readonly onChange: () => void,
    extraKinds: readonly GroupKind[] = [],
  ) {
    for (const { group, kind } of extraKinds.filter(mayBeCustom))
      this.referred.set(kindKey({ group, kind }), { group, kind });
  }

  put(object: KubeObject): void {
    if (isKind(object, CRD)) this.putCrd(object);
    else if (!BUILT_IN_KINDS.some((kind) => isKind(object, kind))) this.noteReferences(object);

    const namespaces = providerNamespacesOf(object);
    if (namespaces.length > 0) this.namespacesByWitness.set(keyOf(object), namespaces);
    if (namespaces.length > 0 || this.namespacesByWitness.delete(keyOf(object))) this.onChange();
  }

  remove(ref: ObjectRef): void {
    if (sameKind(ref, CRD) && this.crds.delete(ref.name)) this.onChange();
    if (this.namespacesByWitness.delete(objectKey(ref))) this.onChange();
  }

  providerNamespaces(): string[] {
    return [...new Set([...this.namespacesByWitness.values()].flat())];
  }

  /** The groups, beside Cluster API's own, that have a kind to watch. */
  otherGroups(): Set<string> {
    return new Set([...this.wanted().values()].map(({ group }) => group).filter((group) => !isCapiGroup(group)));
  }

  /** The custom kinds to watch: of those that were discovered, or else of those that have a CRD. */
  customKinds(discovered?: readonly ApiKind[]): CustomKind[] {
    const wanted = this.wanted();
    const installed = discovered?.map((kind) => ({ kind, revision: kind.version })) ?? [...this.crds.values()];
    return installed.filter(({ kind }) => isCapiGroup(kind.group) || wanted.has(kindKey(kind)));
  }

  private wanted(): Map<string, GroupKind> {
    const wanted = new Map(this.referred);
    for (const { kind, isCapi } of this.crds.values()) if (isCapi) wanted.set(kindKey(kind), kind);
    return wanted;
  }

  private putCrd(crd: KubeObject): void {
    const { name, uid, generation } = crd.metadata;
    const kind = kindDefinedBy(crd);
    if (kind) this.crds.set(name, { kind, revision: `${uid}/${generation}`, isCapi: isCapiCrd(crd) });
    else this.crds.delete(name);
    this.onChange();
  }

  private noteReferences(object: KubeObject): void {
    const owned = providerOf(refTo(object)).ownedKinds?.(object) ?? [];
    for (const target of [...referencesOf(object).map(({ target }) => target), ...owned]) {
      if (this.referred.has(kindKey(target)) || !mayBeCustom(target)) continue;
      this.referred.set(kindKey(target), { group: target.group, kind: target.kind });
      this.onChange();
    }
  }
}
