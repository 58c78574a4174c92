// What an API server and its garbage collector would do, for a copy in memory. No finalizer holds anything up.
import mergePatch from "json-merge-patch";
import type { Fields, KubeObject, OwnerReference } from "@/lib/kube/object";

export function patched(object: KubeObject, patch: Fields): KubeObject {
  const resourceVersion = String((Number(object.metadata.resourceVersion) || 0) + 1);
  const result = mergePatch.apply(structuredClone(object), patch) as KubeObject;
  return { ...result, metadata: { ...result.metadata, resourceVersion } };
}

const isOwner = ({ kind, metadata }: KubeObject, reference: OwnerReference, dependant: KubeObject): boolean =>
  reference.uid && metadata.uid
    ? reference.uid === metadata.uid
    : reference.kind === kind &&
      reference.name === metadata.name &&
      metadata.namespace === dependant.metadata.namespace;

/** The object, and all that would have no owner left without it. */
export function withDependants(object: KubeObject, all: readonly KubeObject[]): KubeObject[] {
  const gone = [object];
  const isOrphan = (candidate: KubeObject) => {
    const { ownerReferences = [] } = candidate.metadata;
    const isGone = (reference: OwnerReference) => gone.some((owner) => isOwner(owner, reference, candidate));
    return ownerReferences.length > 0 && ownerReferences.every(isGone) && !gone.includes(candidate);
  };
  for (let orphans = all.filter(isOrphan); orphans.length > 0; orphans = all.filter(isOrphan)) gone.push(...orphans);
  return gone;
}
