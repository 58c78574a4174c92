// Shared by the rules about failureReason and failureMessage.
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { assessFailure, type FailureAssessment } from "@/lib/capi/analysis/failure-source";
import { mayMaskErrors } from "@/lib/capi/analysis/logged-errors";
import { isConflict } from "@/lib/capi/analysis/provider-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { perResource, type Resource } from "@/lib/capi/model/resource";
import { isNotTrue, timesOf } from "@/lib/kube/conditions";
import { earliest, latest } from "@/lib/kube/time";
import { logStateOf } from "./logs";
import { cite, type Citation } from "./rule";

export const failuresIn = perResource((cluster: Cluster): readonly FailureAssessment[] =>
  cluster.resources.flatMap((resource) => assessFailure(cluster, resource) ?? []),
);

export function citeFailure({ holder, failure }: FailureAssessment): Citation {
  const reason = failure.reason ? ` (${failure.reason})` : "";
  return { ...cite(holder, `Marked failed${reason}: ${failure.message ?? "no message"}`), message: failure.cause };
}

/** The failure fields have no timestamp. An Event or a condition dates them, or else the last recorded change does. */
export function failingSince(cluster: Cluster, resource: Resource): number | undefined {
  const marked = resource.ownerChain.filter(({ failure }) => failure);
  const events = marked.flatMap((holder) => cluster.eventsAbout(holder)).filter(({ reason }) => reason === "Failed");
  const unready = resource.conditionsOf("Ready").filter(isNotTrue);
  const recorded = earliest([...events.map(({ firstSeen }) => firstSeen), ...timesOf(unready)]);
  return recorded ?? latest([resource.createdAt, ...marked.flatMap(({ conditions }) => timesOf(conditions))]);
}

/** What to add to a finding about a failure that the provider clears only once a whole pass has succeeded. */
export function pointToLog(
  cluster: Cluster,
  holder: Resource,
): { evidence: Citation[]; advise: (usual: string) => string } {
  if (!mayMaskErrors(holder)) return { evidence: [], advise: (usual) => usual };
  const { evidence } = logStateOf(cluster, holder, holder);
  const [newest] = cluster.reader.logOf(holder)?.errors ?? [];
  // The log and the failure wrap one cause in different words, so only the innermost part is compared.
  const cause = holder.failure?.message?.split(": ").at(-1) ?? "";
  const advise = (usual: string) =>
    newest && !newest.text.includes(cause)
      ? "Repair the error from the provider's log. The failure message is older, and its cause may be gone: the provider keeps it until a whole pass succeeds."
      : `${usual} The provider keeps the message until a whole pass succeeds. If it stays after a repair, read the provider's log: a new error appears only there.`;
  return { evidence, advise };
}

/** Some providers put a conflict into the failure fields of the cluster's infrastructure, and go on retrying. */
export const isLastingConflict = ({ holder, failure, state }: FailureAssessment): boolean =>
  state === "live" && !hostOf(holder) && holder.parent !== undefined && isConflict(failure.message);
