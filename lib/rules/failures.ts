// Shared by the rules about failureReason and failureMessage.
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { assessFailure, type FailureAssessment } from "@/lib/capi/analysis/failure-source";
import { isConflict } from "@/lib/capi/analysis/provider-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Resource } from "@/lib/capi/model/resource";
import { isNotTrue, timesOf } from "@/lib/kube/conditions";
import { earliest, latest } from "@/lib/kube/time";
import { cite, type Citation } from "./rule";

export const failuresIn = (cluster: Cluster): FailureAssessment[] =>
  cluster.resources.flatMap((resource) => assessFailure(cluster, resource) ?? []);

export function citeFailure({ holder, failure }: FailureAssessment): Citation {
  const reason = failure.reason ? ` (${failure.reason})` : "";
  return cite(holder, `Marked failed${reason}: ${failure.message ?? "no message"}`);
}

/** The failure fields have no timestamp. An Event or a condition dates them, or else the last recorded change does. */
export function failingSince(cluster: Cluster, resource: Resource): number | undefined {
  const marked = resource.ownerChain.filter(({ failure }) => failure);
  const events = marked.flatMap((holder) => cluster.eventsAbout(holder)).filter(({ reason }) => reason === "Failed");
  const unready = resource.conditionsOf("Ready").filter(isNotTrue);
  const recorded = earliest([...events.map(({ firstSeen }) => firstSeen), ...timesOf(unready)]);
  return recorded ?? latest([resource.createdAt, ...marked.flatMap(({ conditions }) => timesOf(conditions))]);
}

/** Some providers put a conflict into the failure fields of the cluster's infrastructure, and go on retrying. */
export const isLastingConflict = ({ holder, failure, state }: FailureAssessment): boolean =>
  state === "live" && !hostOf(holder) && holder.parent !== undefined && isConflict(failure.message);
