import { parseAsInteger, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { readinessUrl } from "@/components/moves/moves-url";
import { timelineUrl } from "@/components/timeline/timeline-query";
import { validOffset } from "@/components/ui/offset";
import type { ClusterId } from "@/lib/api/clusters";
import type { ViewRequest } from "@/server/features/queries";

export const CLUSTER_TABS = ["objects", "machines", "timeline", "upgrade", "move"] as const;

export const clusterUrl = {
  tab: parseAsStringLiteral(CLUSTER_TABS).withDefault("objects"),
  ...timelineUrl,
  ...readinessUrl,
  /** The key of the object that is unfolded. */
  object: parseAsString,
  /** Of the table of Machines. */
  offset: parseAsInteger.withDefault(0),
};

/** A management cluster is named after its context, which may hold anything: an ARN has `:` and `/`. */
export const clusterPath = ({ managementCluster, namespace, name }: ClusterId): string =>
  `/clusters/${[managementCluster, namespace, name].map(encodeURIComponent).join("/")}`;

export const findingAnchor = (findingId: string): string => `finding-${findingId}`;

export const findingPath = (id: ClusterId, findingId: string): string =>
  `${clusterPath(id)}#${findingAnchor(findingId)}`;

/** Next hands a page its parameters still encoded. */
export const clusterIdFromPath = ({ managementCluster, namespace, name }: ClusterId): ClusterId => ({
  managementCluster: decodeURIComponent(managementCluster),
  namespace: decodeURIComponent(namespace),
  name: decodeURIComponent(name),
});

export const clusterRequest = (id: ClusterId) => ({ view: "cluster", ...id }) satisfies ViewRequest;

export const MACHINES_PER_PAGE = 50;

export const machinesRequest = (id: ClusterId, offset: number) =>
  ({ view: "machines", ...id, offset: validOffset(offset), limit: MACHINES_PER_PAGE }) satisfies ViewRequest;

export const objectRequest = (managementCluster: string, key: string) =>
  ({ view: "object", managementCluster, key }) satisfies ViewRequest;
