import { connectionOf } from "@/lib/capi/analysis/connection";
import { hasRecovered, assessFailure, type FailureAssessment } from "@/lib/capi/analysis/failure-source";
import { Machine } from "@/lib/capi/model/machine";
import type { Resource } from "@/lib/capi/model/resource";
import { isFalse } from "@/lib/kube/conditions";
import { textAt } from "@/lib/kube/fields";
import { nameOf } from "@/lib/kube/identity";
import { inView, notDeleting } from "./guards";
import { milestone } from "./milestones";
import { defineRemedy, guard, type Change } from "./remedy";

function clearing(resource: Resource): Change[] {
  if (!resource.failure) return [];
  const cleared = { failureReason: null, failureMessage: null };
  const status = resource.failure.path === "status" ? cleared : { deprecated: { v1beta1: cleared } };
  const description = `Clear failureReason and failureMessage of ${nameOf(resource)}`;
  return [{ description, on: resource, patch: { status }, subresource: "status" }];
}

function whyNotStale({ holder, sources, state }: FailureAssessment): string | undefined {
  if (state === "stale") return undefined;
  if (sources.length === 0)
    return `Nothing shows that ${nameOf(holder)} has recovered, and its provider would mark it failed again`;
  const failing = [...sources, ...holder.links].find(({ target }) => target?.failure && !hasRecovered(target));
  if (failing) return `${nameOf(failing.ref)} still fails, so the failure would be copied back`;
  const doubtful =
    [...sources, ...holder.links].find(({ target }) => !target) ??
    sources.find(({ target }) => target && !hasRecovered(target));
  if (!doubtful) return "The Machine's Node is not healthy, so the failure may be true";
  return `${nameOf(doubtful.ref)} ${{ missing: "no longer exists", unknown: "cannot be read", found: "is not ready" }[doubtful.state]}`;
}

export const clearFailure = defineRemedy({
  id: "clear-failure",
  title: "Clear a stale failure",
  verb: "Clear failure",
  destructive: false,
  preconditions: {
    caution: (name) => `Do not clear the failure of ${name} as things stand`,
    check(subject) {
      const { target, cluster } = subject;
      const assessment = cluster && assessFailure(cluster, target);
      const machine = target.ownerChain.find((resource) => resource instanceof Machine);
      const isDisconnected = cluster && connectionOf(cluster).state === "down";
      return [
        guard(
          "has-failure",
          `${nameOf(target)} carries a failure`,
          !target.failure && `${nameOf(target)} carries no failure`,
        ),
        guard(
          "recovered",
          "What failed is ready again, and would not bring the failure back",
          assessment ? whyNotStale(assessment) : "There is no failure to trace",
        ),
        guard(
          "connected",
          "The evidence of recovery is current",
          machine && isDisconnected && "The controllers cannot reach the cluster, so its Node may be gone",
        ),
        notDeleting(subject),
        guard(
          "not-remediating",
          "No remediation has begun",
          machine?.conditionsOf("OwnerRemediated").some(isFalse) &&
            "A health check has already marked the Machine for replacement",
        ),
      ];
    },
  },
  propose(situation) {
    const { target, cluster } = situation;
    // The source goes first, or core would copy the failure straight back.
    const frozenSources = target.links.flatMap((link) =>
      link.target?.failure && hasRecovered(link.target) ? [link.target] : [],
    );
    return {
      cost: `Removes the failure from the status of ${[...frozenSources, target].map(nameOf).join(", then of ")}. The message is kept only in the audit log. No server is touched.`,
      guards: [inView(situation)],
      changes: [...frozenSources, target].flatMap(clearing),
      warnings: cluster?.isPaused ? ["The cluster is paused, so its phase stays as it is until it is resumed."] : [],
    };
  },
  progress({ target, baseline }) {
    const holders = [target, ...(target?.links.map((link) => link.target) ?? [])];
    const isCleared = target !== undefined && !holders.some((holder) => holder?.failure);
    return [
      milestone(`${nameOf(baseline.target)} carries no failure`, isCleared),
      milestone(
        "Its phase has left Failed",
        target !== undefined && textAt(target.object, "status.phase") !== "Failed",
      ),
    ];
  },
});
