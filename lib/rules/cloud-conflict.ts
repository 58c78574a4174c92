import { hostOf } from "@/lib/capi/analysis/blocked-by";
import { infrastructureOf, isConflict, isFreeOfErrors, providerErrorsOf } from "@/lib/capi/analysis/provider-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import type { Resource } from "@/lib/capi/model/resource";
import { providerOf } from "@/lib/capi/providers";
import { describeEvent } from "@/lib/kube/events";
import { minutes } from "@/lib/kube/time";
import { citeFailure, failingSince, failuresIn, isLastingConflict } from "./failures";
import { cite, citeConditions, defineRule, type Detection } from "./rule";
import { severityOn } from "./wording";

/** A one-off conflict clears on the next reconcile, so an Event counts only once it has repeated for this long. */
const REPEATS_FOR = minutes(5);

const describe = (
  holder: Resource,
  seen: Pick<Detection, "since" | "undated" | "reportedAt" | "evidence">,
): Detection => ({
  ...seen,
  object: holder,
  groupKey: hostOf(holder) instanceof Machine ? holder.kind : undefined,
  severity: severityOn(holder),
  summary: {
    one: `The cloud keeps refusing the ${holder.kind} with a conflict`,
    many: `The cloud keeps refusing {n} ${holder.kind}s with a conflict`,
  },
  advice:
    holder.ownerChain.map((owner) => providerOf(owner).advice?.conflict).find(Boolean) ??
    "It does not mean that the work is done, and retrying will not help. Check whether the resource in the message already exists, or the spec asks for it twice. Two controllers may also race: look for a second installation of the provider, and for a copy of this cluster in another management cluster.",
});

function inEvents(cluster: Cluster, holder: Resource): Detection[] {
  if (holder.isProvisioned || holder.isDeleting) return [];
  const event = cluster
    .eventsAbout(holder)
    .find(
      ({ type, message, firstSeen = 0, lastSeen = 0 }) =>
        type === "Warning" && isConflict(message) && lastSeen - firstSeen >= REPEATS_FOR,
    );
  return event
    ? [
        describe(holder, {
          since: event.firstSeen,
          evidence: [cite(holder, describeEvent(event))],
        }),
      ]
    : [];
}

export const cloudConflict = defineRule({
  id: "cloud-conflict",
  scope: "cluster",
  severity: "warning",
  category: "provisioning",
  explains: ["cloud-conflict", "reconcile-error", "provisioning-stalled", "bootstrap-stalled", "loop", "generic"],
  patience: minutes(10),
  hasRecovered: isFreeOfErrors,
  detect: (cluster) => [
    ...providerErrorsOf(cluster)
      .filter(({ isConflict }) => isConflict)
      .map(({ holder, conditions, since, undated, reportedAt }) =>
        describe(holder, { since, undated, reportedAt, evidence: citeConditions(holder, conditions) }),
      ),
    ...failuresIn(cluster)
      .filter(isLastingConflict)
      .map((assessment) =>
        describe(assessment.holder, {
          since: failingSince(cluster, assessment.holder),
          undated: true,
          evidence: [citeFailure(assessment)],
        }),
      ),
    ...infrastructureOf(cluster)
      .flatMap(({ subtree }) => subtree)
      .flatMap((holder) => inEvents(cluster, holder)),
  ],
});
