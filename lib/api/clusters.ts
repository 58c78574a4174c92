import { z } from "zod";
import { labelSelectorText } from "./label-selector";
import { pageResult } from "./paging";
import { CLUSTER_SORTS, CLUSTER_STATES, SEVERITIES } from "./vocabulary";

const replicas = z.object({ ready: z.number(), desired: z.number() });

export const clusterId = z.object({ managementCluster: z.string(), namespace: z.string(), name: z.string() });

export const clusterSummary = clusterId.extend({
  state: z.enum(CLUSTER_STATES),
  since: z.iso.datetime().optional().describe("When it entered this state"),
  sinceIsLowerBound: z.boolean().optional().describe("Nothing records that moment. It was at since or later"),
  reason: z.string().optional().describe("Why it is not healthy, in one line"),
  severity: z.enum(SEVERITIES).optional().describe("Of its worst finding"),
  infrastructure: z.string().optional().describe("The infrastructure provider"),
  controlPlaneProvider: z.string().optional(),
  version: z.string().optional().describe("The Kubernetes version that the control plane runs"),
  targetVersion: z.string().optional().describe("Only while it differs from version"),
  controlPlane: replicas.optional().describe("Absent for a managed control plane"),
  workers: replicas,
  labels: z.record(z.string(), z.string()).describe("Of the Cluster"),
});

export const clusterFilter = z.object({
  search: z.string().max(200).optional().describe("Words that must all occur in its names, providers or version"),
  state: z.enum(CLUSTER_STATES).optional(),
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  labelSelector: labelSelectorText.optional(),
  version: z.string().max(100).optional().describe("That the control plane runs: v1.33, or v1.33.4"),
  sort: z.enum(CLUSTER_SORTS).optional().describe("Default: state"),
  order: z.enum(["asc", "desc"]).optional(),
});

export const clustersResult = pageResult.extend({ clusters: z.array(clusterSummary) });

export type ClusterId = z.infer<typeof clusterId>;
export type ClusterSummary = z.infer<typeof clusterSummary>;
export type ClusterFilter = z.infer<typeof clusterFilter>;
