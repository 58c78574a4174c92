import type { ReadFailure, ReadProblem } from "@/lib/kube/sync-status";

export interface RequestFailure {
  failure: ReadFailure;
  message: string;
  /** The HTTP status, if the server answered. */
  status?: number;
}

export const NO_CLUSTER_API: RequestFailure = {
  failure: "no-cluster-api",
  message: "the server has no clusters.cluster.x-k8s.io resource",
};

/**
 * The problem after one more failure. Its times stay put, and so do its words while the cause is the same:
 * they often hold a port or a version that differs on each try, and every change re-diagnoses the management cluster.
 */
export function nextProblem(
  previous: ReadProblem | undefined,
  { failure: cause, message }: RequestFailure,
  first: Pick<ReadProblem, "since" | "lastReadAt">,
): ReadProblem {
  return previous?.cause === cause ? previous : { ...(previous ?? first), cause, message };
}
