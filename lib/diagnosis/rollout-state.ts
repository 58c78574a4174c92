import type { ClusterSummary } from "@/lib/api/clusters";
import type { Rollout } from "@/lib/api/rollouts";
import { ROLLOUT_STATES } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import type { RolloutFacts } from "@/lib/capi/analysis/rollouts";
import { CLUSTER } from "@/lib/capi/names";
import { objectKey } from "@/lib/kube/identity";
import { optionalTimestamp } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import type { Evaluation } from "./evaluation";
import type { Fault } from "./fault";
import { isCleared } from "./fault-state";
import { severityRank } from "./finding";

function blocksRollout({ rule, ownerChain, blocks }: Fault, rollout: RolloutFacts, clusterKey: string): boolean {
  const { type, subjects } = rollout;
  // The topology controller only sets each group's version. A group that already has it rolls out without the topology.
  if (ruleOf(rule)?.blocksOnlyTopology) return type === "topology";
  return blocks.includes(clusterKey) || [...ownerChain.map(objectKey), ...blocks].some((key) => subjects.includes(key));
}

/** The due faults on the rollout's own objects, or on what they wait for. */
function faultsBlocking(rollout: RolloutFacts, clusterKey: string, { states, outer }: Evaluation) {
  const own = states.filter(({ fault }) => blocksRollout(fault, rollout, clusterKey));
  return [...own, ...outer].filter((state) => state.isDue && state.fault.isBlocking && !isCleared(state));
}

/** The worst open finding that they belong to. A symptom points at its cause. */
function blockerOf(blocking: Evaluation["states"], evaluation: Evaluation) {
  const ids = blocking.map(({ findingId }) => findingId);
  const outer = evaluation.outer.filter(({ isDue, fault }) => isDue && !fault.isOff);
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
    const { subjects, started, lastProgress, rest, ...described } = facts;
    const blocking = faultsBlocking(facts, objectKey({ ...CLUSTER, namespace, name }), evaluation);
    const blockedBy = blockerOf(blocking, evaluation);
    const isBlocked = blockedBy !== undefined || blocking.some(({ fault }) => fault.isOff);
    const seen = isBlocked && rest !== "paused" ? "stalled" : (rest ?? "moving");
    return {
      managementCluster,
      namespace,
      cluster: name,
      ...described,
      state: state === "unknown" ? state : seen,
      startedAt: optionalTimestamp(started),
      lastProgressAt: optionalTimestamp(lastProgress),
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
