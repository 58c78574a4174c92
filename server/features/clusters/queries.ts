import { z } from "zod";
import { clusterFilter, clusterId, clustersResult } from "@/lib/api/clusters";
import { pageInput } from "@/lib/api/filters";
import type { TreeNode } from "@/lib/api/views";
import { displayName, parseObjectKey } from "@/lib/kube/identity";
import { labelValuesView } from "@/lib/lists/labels";
import { wasMadeFor } from "@/lib/silences/silences";
import type { Scope } from "@/server/auth/scope/scope";
import { defineQuery, unreadIn } from "@/server/features/query";
import { offerSilence, silencesWithoutFinding } from "@/server/features/silences/scope";
import { clusterView, machinesView, objectView } from "./cluster";
import { clustersView } from "./list";

function seesKey(scope: Scope, managementCluster: string, key: string): boolean {
  const ref = parseObjectKey(key);
  return ref !== undefined && scope.seesObject(managementCluster, displayName(ref));
}

/** The key of an absent object's node is its parent's key, a space, and its own. */
function prune(node: TreeNode, sees: (key: string) => boolean): TreeNode {
  const children = node.children.filter(
    ({ type, key }) => ["group", "more"].includes(type) || sees(key.split(" ").at(-1) ?? ""),
  );
  return { ...node, children: children.map((child) => prune(child, sees)) };
}

export const clusters = defineQuery({
  input: clusterFilter.shape,
  viewInput: pageInput(300),
  scope: "prefiltered",
  compute: (fleet, input) => ({ ...clustersView(fleet.diagnosis.clusters(), input), unread: unreadIn(fleet, input) }),
  route: {
    path: "/api/v1/clusters",
    operationId: "listClusters",
    summary: "Clusters and their states",
    result: clustersResult,
  },
});

export const labelValues = defineQuery({
  input: {},
  scope: "prefiltered",
  compute: ({ diagnosis, display }) => labelValuesView(diagnosis.clusters(), display.labels),
});

/** Null if there is no such cluster in scope. */
export const cluster = defineQuery({
  input: clusterId.shape,
  compute(fleet, id) {
    const view = clusterView(fleet.diagnosis, id, fleet.silences, fleet.display.links);
    return (
      view && {
        ...view,
        findings: view.findings.map(offerSilence(fleet)),
        /** The silences that are in force, although their finding is not open. */
        silencesWithoutFinding: silencesWithoutFinding(fleet, (silence) => wasMadeFor(silence, id)),
      }
    );
  },
  scope: (view, { scope }, { managementCluster }) =>
    view && {
      ...view,
      events: view.events.filter(({ object }) => scope.seesObject(managementCluster, object)),
      tree: prune(view.tree, (key) => seesKey(scope, managementCluster, key)),
    },
});

export const machines = defineQuery({
  input: clusterId.shape,
  viewInput: pageInput(100),
  // It is null for a cluster out of scope, and a cluster's Machines lie in its own namespace.
  scope: "prefiltered",
  compute: ({ diagnosis }, input) => machinesView(diagnosis, input),
});

export const object = defineQuery({
  input: { managementCluster: z.string(), key: z.string() },
  compute: ({ diagnosis }, { managementCluster, key }) => objectView(diagnosis.reader(managementCluster), key),
  scope: (view, { scope }, { managementCluster, key }) => (seesKey(scope, managementCluster, key) ? view : null),
});
