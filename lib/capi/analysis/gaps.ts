import { versionOf, type GroupKind } from "@/lib/kube/identity";
import type { Cluster } from "../model/cluster";
import { perResource, type Resource } from "../model/resource";
import { CAPI_GROUP } from "../names";
import { danglingLinksOf, kindsOf, unlistedKindsOf } from "./cluster-kinds";

/** Something that keeps Refloat from reading a cluster in full, so that it cannot call it healthy. */
export type Gap =
  | { type: "no-cluster"; kinds: GroupKind[] }
  | { type: "unlisted"; kind: GroupKind }
  | { type: "nameless"; from: Resource; kind: GroupKind }
  | { type: "too-old"; object: Resource; version: string };

const isTooOld = ({ group, object }: Resource): boolean =>
  group === CAPI_GROUP && versionOf(object.apiVersion).startsWith("v1alpha");

export const gapsOf = perResource((cluster: Cluster): readonly Gap[] => {
  const unlisted = unlistedKindsOf(cluster);
  const old = cluster.resources.find(isTooOld);
  const nameless = danglingLinksOf(cluster)
    .filter(({ ref }) => !ref.name)
    .map(({ from, ref }): Gap => ({ type: "nameless", from, kind: ref }));
  return [
    ...(old ? [{ type: "too-old", object: old, version: versionOf(old.object.apiVersion) } as const] : []),
    ...nameless,
    ...(cluster.isPartial
      ? [{ type: "no-cluster", kinds: kindsOf(cluster) } as const]
      : unlisted.map((kind): Gap => ({ type: "unlisted", kind }))),
  ];
});

export function describeGap(gap: Gap): string {
  switch (gap.type) {
    case "no-cluster":
      return "The Cluster is not in the dump, so only its parts were diagnosed";
    case "unlisted":
      return `No ${gap.kind.kind} is visible`;
    case "nameless":
      return `The reference to its ${gap.kind.kind} has no name, so that object was not read`;
    case "too-old":
      return `The API version ${gap.version} is too old: Refloat reads v1beta1 and v1beta2`;
  }
}
