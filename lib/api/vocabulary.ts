// Kept apart from the schemas, so that the browser can use these lists without loading zod.

/** Worst first. */
export const SEVERITIES = ["critical", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** In the order of the attention that they need. */
export const CLUSTER_STATES = ["stuck", "unknown", "paused", "progressing", "healthy"] as const;
export type ClusterState = (typeof CLUSTER_STATES)[number];

export const CLUSTER_SORTS = ["state", "name", "managementCluster", "version", "machines", "since"] as const;
export type ClusterSort = (typeof CLUSTER_SORTS)[number];
