import type { ClusterSummary } from "@/lib/api/clusters";
import type { Rollout } from "@/lib/api/rollouts";
import { ROLLOUT_STATES } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import type { RolloutFacts } from "@/lib/capi/analysis/rollouts";
import { CLUSTER } from "@/lib/capi/names";
import { objectKey } from "@/lib/kube/identity";
import { timestamp } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import type { Evaluation } from "./evaluation";
import type { Fault } from "./fault";
import { severityRank } from "./finding";

function blocksRollout({ rule, ownerChain, blocks }: Fault, rollout: RolloutFacts, clusterKey: string): boolean {
  const { type, subjects } = rollout;
  // The topology controller only sets each group's version. A group that already has it rolls out without the topology.
  if (ruleOf(rule)?.blocksOnlyTopology) return type === "topology";
  return blocks.includes(clusterKey) || [...ownerChain.map(objectKey), ...blocks].some((key) => subjects.includes(key));
}

/** The worst open finding on the rollout's own objects, or on what they wait for. A symptom points at its cause. */
function blockerOf(rollout: RolloutFacts, clusterKey: string, evaluation: Evaluation) {
  const outer = evaluation.outer.filter(({ isDue }) => isDue);
  const own = evaluation.states.filter(({ fault }) => blocksRollout(fault, rollout, clusterKey));
  const ids = [...own, ...outer]
    .filter(({ isDue, fault }) => isDue && fault.isBlocking)
    .map(({ findingId }) => findingId);
  const wider = outer.map(({ fault: { id, severity, summary } }) => ({ id, severity, summary: summary.one }));
  return [...evaluation.findings.map(({ id, severity, summary }) => ({ id, severity, summary })), ...wider]
    .filter(({ id }) => ids.includes(id))
    .sort((a, b) => severityRank(a) - severityRank(b) || compareText(a.id, b.id))[0];
}

/** A rollout has stalled when a finding holds it up, so the rules' patience is the only measure of "too long". */
export function evaluateRollouts(
  rollouts: readonly RolloutFacts[],
  { managementCluster, namespace, name, state }: ClusterSummary,
  evaluation: Evaluation,
): Rollout[] {
  return rollouts.map((facts) => {
    const { subjects, lastProgress, rest, ...described } = facts;
    const blockedBy = blockerOf(facts, objectKey({ ...CLUSTER, namespace, name }), evaluation);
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
