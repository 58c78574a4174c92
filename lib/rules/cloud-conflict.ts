import { nextEventBy } from "@/lib/capi/analysis/backoff";
import { hostOf } from "@/lib/capi/analysis/blocked-by";
import type { FailureAssessment } from "@/lib/capi/analysis/failure-source";
import { repeatedErrorsOf, isCloudConflict, awaitsLog } from "@/lib/capi/analysis/logged-errors";
import { infrastructureOf, isConflict, isFreeOfErrors, providerErrorsOf } from "@/lib/capi/analysis/provider-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import type { Resource } from "@/lib/capi/model/resource";
import { providerOf } from "@/lib/capi/providers";
import { minutes } from "@/lib/kube/time";
import { citeFailure, failingSince, failuresIn, isLastingConflict, pointToLog } from "./failures";
import { seenInLog } from "./logs";
import { citeConditions, citeEvent, defineRule, type Detection } from "./rule";

const describe = (
  holder: Resource,
  seen: Pick<Detection, "since" | "undated" | "occurrences" | "until" | "evidence">,
): Detection => ({
  ...seen,
  object: holder,
  groupKey: hostOf(holder) instanceof Machine ? holder.kind : undefined,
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
    .filter(({ type, message, count }) => type === "Warning" && isConflict(message) && count > 1)
    .sort((a, b) => (a.lastSeen ?? 0) - (b.lastSeen ?? 0))
    .at(-1);
  return event
    ? [
        describe(holder, {
          since: event.firstSeen,
          occurrences: event.count,
          until: nextEventBy(event.firstSeen ?? 0, event.lastSeen ?? 0),
          evidence: [citeEvent(holder, event)],
        }),
      ]
    : [];
}

function inFailure(cluster: Cluster, assessment: FailureAssessment): Detection {
  const { holder } = assessment;
  const log = pointToLog(cluster, holder);
  const evidence = [citeFailure(assessment), ...log.evidence];
  const detection = describe(holder, { since: failingSince(cluster, holder), undated: true, evidence });
  return { ...detection, advice: log.advise(detection.advice) };
}

const inLogs = (cluster: Cluster): Detection[] =>
  repeatedErrorsOf(cluster)
    .filter((error) => isCloudConflict(cluster, error))
    .map((error) => describe(error.resource, seenInLog(cluster, error)));

export const cloudConflict = defineRule({
  id: "cloud-conflict",
  scope: "cluster",
  category: "provisioning",
  explains: ["cloud-conflict", "reconcile-error", "provisioning-stalled", "bootstrap-stalled", "loop", "generic"],
  patience: minutes(10),
  hasRecovered: isFreeOfErrors,
  cannotTell: awaitsLog,
  detect(cluster) {
    const reported = [
      ...providerErrorsOf(cluster)
        .filter(({ isConflict }) => isConflict)
        .map(({ holder, conditions, since, undated }) =>
          describe(holder, { since, undated, evidence: citeConditions(holder, conditions) }),
        ),
      ...failuresIn(cluster)
        .filter(isLastingConflict)
        .map((assessment) => inFailure(cluster, assessment)),
      ...infrastructureOf(cluster)
        .flatMap(({ subtree }) => subtree)
        .flatMap((holder) => inEvents(cluster, holder)),
    ];
    return [...reported, ...inLogs(cluster).filter(({ object }) => !reported.some((it) => it.object === object))];
  },
});
