// What `clusterctl move` lists for a namespace. Being listed does not mean being moved.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { needsOf } from "@/lib/capi/model/needs";
import { CLUSTER, CLUSTER_CLASS, isCapiGroup, LABEL, PROVIDER } from "@/lib/capi/names";
import { textAt } from "@/lib/kube/fields";
import { isKind, keyOf, kindKey, refTo, sameKind, type GroupKind } from "@/lib/kube/identity";
import { CONFIG_MAP, CRD, kindDefinedBy, SECRET } from "@/lib/kube/kinds";
import { hasLabel, type KubeObject } from "@/lib/kube/object";

export class MoveScope {
  private readonly crds = new Map<string, KubeObject>();
  /** By key. */
  readonly objects: Map<string, KubeObject>;

  constructor(
    readonly reader: CacheReader,
    readonly namespace: string,
  ) {
    for (const crd of reader.ofKind(CRD)) {
      const kind = kindDefinedBy(crd);
      if (kind) this.crds.set(kindKey(kind), crd);
    }
    const local = reader.inNamespace(namespace);
    const candidates = [...local, ...reader.inNamespace(""), ...this.providerSecrets(), ...this.foreignClasses(local)];
    this.objects = new Map(
      candidates.filter((object) => this.lists(refTo(object))).map((object) => [keyOf(object), object]),
    );
  }

  crdOf(kind: GroupKind): KubeObject | undefined {
    return this.crds.get(kindKey(kind));
  }

  /** No other label makes a CRD visible. Where the CRD is not visible, a provider's kind is taken to have it. */
  lists(kind: GroupKind): boolean {
    if (sameKind(kind, SECRET) || sameKind(kind, CONFIG_MAP)) return true;
    const crd = this.crdOf(kind);
    return crd ? hasLabel(crd, LABEL.clusterctl) : isCapiGroup(kind.group);
  }

  /** On the object or on its CRD. Only presence counts, even with the value "false". */
  carries(object: KubeObject, label: string): boolean {
    const crd = this.crdOf(refTo(object));
    return hasLabel(object, label) || (crd !== undefined && hasLabel(crd, label));
  }

  private providerSecrets(): KubeObject[] {
    const providers = this.reader
      .ofKind(PROVIDER)
      .filter((provider) => textAt(provider, "type") === "InfrastructureProvider");
    return providers
      .flatMap(({ metadata }) => this.reader.inNamespace(metadata.namespace ?? ""))
      .filter((object) => isKind(object, SECRET));
  }

  private foreignClasses(local: KubeObject[]): KubeObject[] {
    const withTopology = local.filter((object) => isKind(object, CLUSTER) && object.spec?.topology);
    const needs = withTopology.flatMap((cluster) => needsOf(this.reader, cluster));
    return needs.flatMap(({ ref, from, object }) =>
      object && [ref, from].some((end) => sameKind(end, CLUSTER_CLASS)) ? [object] : [],
    );
  }
}
