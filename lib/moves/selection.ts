// clusterctl's object graph: what it selects, and what it then skips without an error.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { needsOf } from "@/lib/capi/model/needs";
import { referencesOf } from "@/lib/capi/model/references";
import { CLUSTER, CLUSTER_CLASS, isCapiGroup, LABEL, PROVIDER } from "@/lib/capi/names";
import { textAt } from "@/lib/kube/fields";
import {
  groupOf,
  isKind,
  keyOf,
  kindKey,
  objectKey,
  refTo,
  sameKind,
  type GroupKind,
  type ObjectRef,
} from "@/lib/kube/identity";
import { CONFIG_MAP, CRD, kindDefinedBy, SECRET } from "@/lib/kube/kinds";
import { hasLabel, type KubeObject } from "@/lib/kube/object";
import { SECRET_PURPOSES } from "./completeness";

// What `clusterctl move` lists for a namespace. Being listed does not mean being moved.

export class MoveScope {
  private readonly crds = new Map<string, KubeObject>();
  /** Every object that clusterctl lists, by key. */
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

export interface Node {
  object: KubeObject;
  owners: Node[];
  dependents: Node[];
  /** Owners that clusterctl does not list, or that no longer exist. */
  strangers: ObjectRef[];
  /** The names of the Clusters above it. */
  clusters: Set<string>;
  isSelected: boolean;
  /** Selected, and so is every owner above it: an object is copied only after all its owners. */
  moves: boolean;
}

/** clusterctl infers three owners: a Cluster's class, and the Cluster of a Secret or of a ClusterResourceSetBinding. */
function softOwnerOf(object: KubeObject): ObjectRef | undefined {
  const { name, namespace = "", ownerReferences } = object.metadata;
  if (isKind(object, CLUSTER))
    return referencesOf(object).find(({ target }) => target.kind === CLUSTER_CLASS.kind)?.target;
  const cut = name.lastIndexOf("-");
  const isClusterSecret = isKind(object, SECRET) && !ownerReferences && SECRET_PURPOSES.includes(name.slice(cut + 1));
  const cluster = isClusterSecret
    ? name.slice(0, cut)
    : object.kind === "ClusterResourceSetBinding"
      ? textAt(object, "spec.clusterName")
      : undefined;
  return cluster === undefined ? undefined : { ...CLUSTER, namespace, name: cluster };
}

function connect(scope: MoveScope, nodes: Map<string, Node>, node: Node): void {
  const { namespace = "", ownerReferences = [] } = node.object.metadata;
  const soft = softOwnerOf(node.object);
  const softOwner = soft && nodes.get(objectKey(soft));
  if (softOwner) node.owners.push(softOwner);
  for (const { apiVersion, kind, name, uid } of ownerReferences) {
    const ref = scope.reader.resolve({ group: groupOf(apiVersion), kind, namespace, name });
    const owner = nodes.get(objectKey(ref));
    if (owner && (uid ?? owner.object.metadata.uid) === (owner.object.metadata.uid ?? uid)) node.owners.push(owner);
    // If Refloat cannot read an owner's kind, it assumes that the owner exists.
    else if (!scope.lists(ref) || scope.reader.visibility(ref, ref.namespace) === "listed") node.strangers.push(ref);
  }
  for (const owner of node.owners) owner.dependents.push(node);
}

function* below(top: Node): Iterable<Node> {
  const reached = new Set([top]);
  for (const node of reached) {
    yield node;
    for (const dependent of node.dependents) reached.add(dependent);
  }
}

/** Every listed object, by key. */
export function selectForMove(scope: MoveScope): Map<string, Node> {
  const nodes = new Map<string, Node>();
  for (const [key, object] of scope.objects) {
    nodes.set(key, {
      object,
      owners: [],
      dependents: [],
      strangers: [],
      clusters: new Set(),
      isSelected: scope.carries(object, LABEL.move),
      moves: false,
    });
  }
  for (const node of nodes.values()) connect(scope, nodes, node);

  for (const root of nodes.values()) {
    const { object } = root;
    const isCluster = isKind(object, CLUSTER);
    const isRootKind = isCluster || isKind(object, CLUSTER_CLASS) || object.kind === "ClusterResourceSet";
    if (!isRootKind && !scope.carries(object, LABEL.moveHierarchy)) continue;
    for (const node of below(root)) {
      node.isSelected = true;
      if (isCluster) node.clusters.add(object.metadata.name);
    }
  }

  const waiting = new Set(nodes.values());
  for (const node of waiting) {
    waiting.delete(node);
    if (node.moves || !node.isSelected || node.strangers.length > 0 || !node.owners.every(({ moves }) => moves))
      continue;
    node.moves = true;
    for (const dependent of node.dependents) waiting.add(dependent);
  }
  return nodes;
}
