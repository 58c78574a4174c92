import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { locate, requiredReferencesOf } from "@/lib/capi/model/needs";
import { keyOf, objectKey, refTo, type ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { MoveScope, selectForMove, type Node } from "./selection";

export type Reason =
  { why: "kind-not-listed" | "not-selected" | "other-namespace" } | { why: "owner-stays"; owner: ObjectRef };

export interface Stranded {
  object: KubeObject;
  /** Where the repair is: the object, its CRD, or the object above it whose owner stays. */
  cause: KubeObject;
  reason: Reason;
  /** The first object that refers to it, and where. Absent for one that was selected and is skipped. */
  neededBy?: { ref: ObjectRef; path: string };
  clusters: Set<string>;
}

export interface MovePlan {
  scope: MoveScope;
  moved: KubeObject[];
  stranded: Stranded[];
  /** What the moved objects need, and Refloat cannot look for. It may stay behind too. */
  unseen: ObjectRef[];
}

function skippedBecauseOf(node: Node, seen = new Set<Node>()): Pick<Stranded, "cause" | "reason"> | undefined {
  seen.add(node);
  const staying = node.owners.filter((owner) => !owner.moves && !seen.has(owner));
  const unselected = staying.find(({ isSelected }) => !isSelected);
  const owner = node.strangers[0] ?? (unselected && refTo(unselected.object));
  if (owner) return { cause: node.object, reason: { why: "owner-stays", owner } };
  return staying[0] && skippedBecauseOf(staying[0], seen);
}

function explain(
  scope: MoveScope,
  object: KubeObject,
  node: Node | undefined,
): Pick<Stranded, "cause" | "reason"> | undefined {
  if (node)
    return skippedBecauseOf(node) ?? (node.isSelected ? undefined : { cause: object, reason: { why: "not-selected" } });
  if (scope.lists(refTo(object))) return { cause: object, reason: { why: "other-namespace" } };
  // Without its CRD, nothing can be said of a foreign kind.
  const crd = scope.crdOf(refTo(object));
  return crd && { cause: crd, reason: { why: "kind-not-listed" } };
}

/** What `clusterctl move` would take from a namespace, and what it would leave that is still needed. */
export function planMove(reader: CacheReader, namespace: string): MovePlan {
  const scope = new MoveScope(reader, namespace);
  const nodes = selectForMove(scope);
  const stranded = new Map<string, Stranded>();
  const unseen: ObjectRef[] = [];

  const strand = (object: KubeObject, clusters: Set<string>, neededBy?: Stranded["neededBy"]): void => {
    const key = keyOf(object);
    const known = stranded.get(key);
    const explained = known ?? explain(scope, object, nodes.get(key));
    if (!explained || (known && [...clusters].every((name) => known.clusters.has(name)))) return;
    stranded.set(key, {
      ...explained,
      object,
      neededBy: known?.neededBy ?? neededBy,
      clusters: new Set([...(known?.clusters ?? []), ...clusters]),
    });
    follow(object, clusters);
  };
  const follow = (referrer: KubeObject, clusters: Set<string>): void => {
    for (const { path, target } of requiredReferencesOf(referrer)) {
      const ref = locate(reader, referrer, target);
      if (reader.visibility(ref, ref.namespace) !== "listed" && !reader.get(ref)) unseen.push(ref);
      const object = nodes.get(objectKey(ref))?.moves ? undefined : reader.get(ref);
      if (object) strand(object, clusters, { ref: refTo(referrer), path });
    }
  };

  const selected = [...nodes.values()].filter(({ isSelected }) => isSelected);
  for (const { object, clusters } of selected.filter(({ moves }) => moves)) follow(object, clusters);
  for (const { object, clusters } of selected.filter(({ moves }) => !moves)) strand(object, clusters);
  return {
    scope,
    moved: selected.filter(({ moves }) => moves).map(({ object }) => object),
    stranded: [...stranded.values()],
    unseen,
  };
}

/** A label helps only where nothing else would keep the object from moving. */
export const labelHelps = ({ reason }: Stranded): boolean =>
  reason.why === "kind-not-listed" || reason.why === "not-selected";

export function describeReason({ reason, cause }: Stranded): string {
  switch (reason.why) {
    case "kind-not-listed":
      return `its CRD, ${cause.metadata.name}, lacks the label clusterctl.cluster.x-k8s.io`;
    case "not-selected":
      return "nothing that moves owns it, and it lacks the label clusterctl.cluster.x-k8s.io/move";
    case "other-namespace":
      return `it is in the namespace ${cause.metadata.namespace}, which the move does not read`;
    case "owner-stays":
      return `${cause.kind} ${cause.metadata.name} is owned by ${reason.owner.kind} ${reason.owner.name}, which does not move`;
  }
}
