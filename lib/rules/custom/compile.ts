// A custom rule may match an object in a cluster's tree, one that only names a cluster, or one that has none.

import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { clusterIndexKeyOf, clusterOfIndexKey } from "@/lib/capi/cache/object-cache";
import type { Cluster } from "@/lib/capi/model/cluster";
import { isPart, mayOmitCluster } from "@/lib/capi/model/parts";
import { Resource } from "@/lib/capi/model/resource";
import { isKind, keyOf, sameKind, type GroupKind } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { rolloutStalled } from "../rollout-stalled";
import { defineRule, type Detection, type Rule } from "../rule";
import { unexplained } from "../unexplained";
import { CAUSES_OF_CUSTOM, type CustomRule } from "./definition";
import { evidenceOf } from "./match";
import { unapplied } from "./unapplied";

const clusterNamedBy = (object: KubeObject) => clusterOfIndexKey(clusterIndexKeyOf(object) ?? "");

/** A dump may have a cluster's parts without its Cluster, and the rules of cluster scope then run on those. */
function isInPartialCluster(object: KubeObject, reader: CacheReader): boolean {
  const named = clusterNamedBy(object);
  if (!named || !mayOmitCluster(reader, named.namespace)) return false;
  return reader.membersOf(named.namespace, named.name).some(isPart);
}

/** The objects that name the cluster, and are not in its tree. */
function besideTree(cluster: Cluster, kind: GroupKind): Resource[] {
  const members = cluster.reader.membersOf(cluster.namespace, cluster.name).filter((object) => isKind(object, kind));
  if (members.length === 0) return [];
  const placed = new Set(cluster.resources.map(({ key }) => key));
  return members.filter((object) => !placed.has(keyOf(object))).map((object) => new Resource(object));
}

export function compile(custom: CustomRule): Rule[] {
  const { id, match, patience, severity, summary, advice, blocking, explains, explainedBy = [] } = custom;
  const detectionsOf = (resources: Resource[]): (Detection & { object: Resource })[] =>
    resources.flatMap((object) => {
      const found = evidenceOf(match, object);
      const words = { summary: { one: summary, many: `{n} objects: ${summary}` }, advice };
      return found ? { ...found, ...words, object, nonBlocking: !blocking } : [];
    });

  const inTree = defineRule({
    id,
    scope: "cluster",
    severity,
    patience,
    explains: explains ?? [rolloutStalled.id, unexplained.id],
    explainedBy: [...CAUSES_OF_CUSTOM, ...explainedBy],
    detect: (cluster) =>
      detectionsOf(cluster.resources.filter((resource) => sameKind(resource, match))).map((detection) => ({
        ...detection,
        // One that names no cluster is seen in management scope too. Without a group key both have the same id.
        groupKey: clusterNamedBy(detection.object.object) && "",
      })),
  });

  // Other controllers than Cluster API's may reconcile these, so a pause does not explain them by default.
  const beside = defineRule({
    id,
    scope: "cluster",
    severity,
    patience,
    explains,
    explainedBy,
    detect: (cluster) =>
      detectionsOf(besideTree(cluster, match)).map(({ object: { group, kind, namespace, name }, ...detection }) => ({
        ...detection,
        object: { group, kind, namespace, name },
        owner: cluster,
        groupKey: "",
        blocks: explains?.length ? [cluster] : [],
      })),
  });

  const elsewhere = defineRule({
    id,
    scope: "management",
    severity,
    patience,
    detect: (reader) =>
      detectionsOf(reader.withoutCluster(match).map((object) => new Resource(object))).filter(
        ({ object }) => !isInPartialCluster(object.object, reader),
      ),
  });

  return [inTree, beside, elsewhere, unapplied(custom)];
}
