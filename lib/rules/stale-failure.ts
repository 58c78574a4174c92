import { isIgnoredByCore, isLeftoverOfProvider, type FailureAssessment } from "@/lib/capi/analysis/failure-source";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { minutes } from "@/lib/kube/time";
import { citeFailure, failingSince, failuresIn } from "./failures";
import { cite, defineRule, offer, type Citation, type Detection } from "./rule";

function recoveryOf({ holder, sources }: FailureAssessment): Citation[] {
  const machine = holder.ownerChain.find((resource) => resource instanceof Machine);
  const recovered = sources.map(({ ref, target }) =>
    cite(
      ref,
      target?.failure
        ? "Still carries the same old failure"
        : `${ref.kind} ${ref.name} is ready and reports no failure`,
    ),
  );
  return machine ? [...recovered, cite(machine, "Its Node is healthy")] : recovered;
}

function toDetection(cluster: Cluster, assessment: FailureAssessment): Detection {
  const { holder, sources } = assessment;
  const frozenSources = sources.flatMap(({ target }) => (target?.failure ? [target] : []));
  const harmless = isIgnoredByCore(holder) && frozenSources.length === 0;
  return {
    object: holder,
    since: failingSince(cluster, holder),
    undated: true,
    // A Node reads healthy for a minute after its server has stopped. A mere copy of a failure needs no such doubt.
    slowness: [holder, ...frozenSources].some(isLeftoverOfProvider) ? 1 : 0,
    severity: harmless ? "info" : undefined,
    summary: harmless
      ? `The ${holder.kind} keeps an old failure that no controller reads`
      : `The ${holder.kind} is marked Failed by an error that has since cleared`,
    evidence: [citeFailure(assessment), ...recoveryOf(assessment)],
    advice: harmless
      ? "Only clients of the v1beta1 API still see it. Clearing it is harmless."
      : frozenSources.length > 0
        ? "The provider has not cleared its failure, and may ignore this server until someone does. Clearing removes the provider's failure first, then the copy."
        : "Cluster API copies a provider's failure and never removes it. Once the failure is cleared, the phase corrects itself.",
    remedies: [holder, ...frozenSources].map((object) => offer("clear-failure", object)),
    // A provider that has stopped reconciling leaves its conditions as they were. A failure that core only copied
    // blocks nothing else.
    blocks: [holder, ...frozenSources].some(isLeftoverOfProvider) ? undefined : [],
  };
}

export const staleFailure = defineRule({
  id: "stale-failure",
  scope: "cluster",
  explains: ["infrastructure-error", "unexplained"],
  patience: minutes(2),
  detect(cluster) {
    const stale = failuresIn(cluster).filter(({ state, holder }) => state === "stale" && !holder.isDeleting);
    const hasCopy = ({ holder }: FailureAssessment) =>
      stale.some(({ sources }) => sources.some(({ target }) => target === holder));
    return stale.filter((assessment) => !hasCopy(assessment)).map((assessment) => toDetection(cluster, assessment));
  },
});
