import type { ClusterSummary } from "@/lib/api/clusters";
import type { Rollout } from "@/lib/api/rollouts";
import { ROLLOUT_STATES } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { CLUSTER } from "@/lib/capi/names";
import type { RolloutFacts } from "@/lib/capi/rollouts";
import { objectKey } from "@/lib/kube/identity";
import { timestamp } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import { severityRank } from "./finding";
import type { Suspicion } from "./suspicion";
import type { Verdict } from "./verdict";

function holdsUp({ rule, lineage, reach }: Suspicion, { type, subjects }: RolloutFacts, clusterKey: string): boolean {
  // The topology only hands out versions. A group that already has its own rolls on without it.
  if (ruleOf(rule)?.blocksOnlyTopology) return type === "topology";
  return reach.includes(clusterKey) || [...lineage.map(objectKey), ...reach].some((key) => subjects.includes(key));
}

/** The worst open finding on the rollout's own objects, or on what they wait for. A symptom points at its cause. */
function blockerOf(rollout: RolloutFacts, clusterKey: string, verdict: Verdict, outer: Verdict["standings"]) {
  const own = verdict.standings.filter(({ suspicion }) => holdsUp(suspicion, rollout, clusterKey));
  const ids = [...own, ...outer]
    .filter(({ isDue, suspicion }) => isDue && suspicion.holdsUp)
    .map(({ findingId }) => findingId);
  const wider = outer
    .filter(({ isDue }) => isDue)
    .map(({ suspicion: { id, severity, summary } }) => ({ id, severity, summary: summary.one }));
  return [...verdict.findings.map(({ id, severity, summary }) => ({ id, severity, summary })), ...wider]
    .filter(({ id }) => ids.includes(id))
    .sort((a, b) => severityRank(a) - severityRank(b) || compareText(a.id, b.id))[0];
}

/** A rollout has stalled when a finding holds it up, so the rules' patience is the only measure of "too long". */
export function judgeRollouts(
  rollouts: readonly RolloutFacts[],
  { managementCluster, namespace, name, state }: ClusterSummary,
  verdict: Verdict,
  outer: Verdict["standings"],
): Rollout[] {
  return rollouts.map((facts) => {
    const { subjects, lastProgress, rest, ...described } = facts;
    const blockedBy = blockerOf(facts, objectKey({ ...CLUSTER, namespace, name }), verdict, outer);
    const seen = blockedBy && rest !== "paused" ? "stalled" : (rest ?? "moving");
    return {
      managementCluster,
      namespace,
      cluster: name,
      ...described,
      state: state === "unknown" ? state : seen,
      lastProgressAt: lastProgress === undefined ? undefined : timestamp(lastProgress),
      blockedBy,
    };
  });
}

/** By state, then by name: an order that went by progress would reshuffle the page at every step. */
export const byAttention = (a: Rollout, b: Rollout): number =>
  ROLLOUT_STATES.indexOf(a.state) - ROLLOUT_STATES.indexOf(b.state) ||
  compareText(a.cluster, b.cluster) ||
  compareText(a.namespace, b.namespace) ||
  compareText(a.managementCluster, b.managementCluster) ||
  compareText(a.object, b.object);
