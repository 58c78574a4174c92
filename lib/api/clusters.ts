import { z } from "zod";
import { labelSelectorText, pageResult, unread } from "./filters";
import { CLUSTER_SORTS, CLUSTER_STATES, SEVERITIES } from "./vocabulary";

const replicas = z.object({ ready: z.number(), desired: z.number() });

export const clusterId = z.object({ managementCluster: z.string(), namespace: z.string(), name: z.string() });

export const clusterSummary = clusterId.extend({
  state: z.enum(CLUSTER_STATES),
  since: z.iso.datetime().optional().describe("When it entered this state"),
  sinceIsLowerBound: z.boolean().optional().describe("Nothing records that moment. It was at since or later"),
  reason: z.string().optional().describe("Why it is not healthy, in one line"),
  dueAt: z.iso.datetime().optional().describe("Set if reason is a pending error: when it becomes a finding"),
  severity: z.enum(SEVERITIES).optional().describe("Of its worst finding"),
  infrastructure: z.string().optional().describe("The infrastructure provider"),
  controlPlaneProvider: z.string().optional(),
  version: z.string().optional().describe("The Kubernetes version that the control plane runs"),
  targetVersion: z.string().optional().describe("Only while it differs from version"),
  workerVersion: z.string().optional().describe("The oldest that a worker runs. Only while it differs from version"),
  controlPlane: replicas.optional().describe("Absent for a managed control plane"),
  workers: replicas,
  labels: z.record(z.string(), z.string()).describe("Of the Cluster"),
});

export const clusterFilter = z.object({
  search: z.string().max(200).optional().describe("Words that must all occur in its names, providers or version"),
  state: z.enum(CLUSTER_STATES).optional(),
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  cluster: z.string().optional().describe("namespace/name"),
  labelSelector: labelSelectorText.optional(),
  version: z.string().max(100).optional().describe("That the control plane runs: v1.33, or v1.33.4"),
  workerVersion: z.string().max(100).optional().describe("That the oldest worker runs, and the control plane does not"),
  sort: z.enum(CLUSTER_SORTS).optional().describe("Default: state"),
  order: z.enum(["asc", "desc"]).optional(),
});

export const clustersResult = pageResult.extend({ clusters: z.array(clusterSummary), unread });

export type ClusterId = z.infer<typeof clusterId>;
export type ClusterSummary = z.infer<typeof clusterSummary>;
export type ClusterFilter = z.infer<typeof clusterFilter>;

export const objectSearch = z.object({
  text: z
    .string()
    .max(200)
    .describe("A name, or a Machine's Node, address or provider ID. A kind or a namespace may come before it"),
});

const objectMatch = z.object({
  managementCluster: z.string(),
  object: z.string().describe("Kind/namespace/name, or Kind//name"),
  group: z.string().describe("Its API group"),
  cluster: z.string().optional().describe("namespace/name, if that cluster's page lists it"),
  field: z.enum(["name", "node", "address", "providerID"]).describe("Where the text was found"),
  value: z.string().describe("Of that field"),
  exact: z.boolean().describe("The text is all of that value"),
});

export const objectSearchResult = z.object({
  objects: z
    .array(objectMatch)
    .describe("At most 8: exact matches first, then Clusters and Machines, then the other kinds of Cluster API itself"),
  hasMore: z.boolean(),
});

export type ObjectMatch = z.infer<typeof objectMatch>;
export type ObjectSearchResult = z.infer<typeof objectSearchResult>;
