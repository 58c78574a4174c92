import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClusterState } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { latest, optionalTimestamp } from "@/lib/kube/time";
import type { ClusterFacts } from "./cluster-facts";
import type { Evaluation } from "./evaluation";
import { isA } from "./fault";
import { isCleared, stillCounts, type FaultState } from "./fault-state";
import { severityRank } from "./finding";

interface Remark {
  reason: string;
  since?: number;
  sinceIsLowerBound?: boolean;
  /** Set if `reason` is a pending error. */
  dueAt?: number;
  /** The fault that `reason` describes. Absent if the reason comes from the cluster's own status. */
  faultState?: FaultState;
}

const byUrgency = (a: FaultState, b: FaultState): number =>
  Number(a.fault.isOff ?? false) - Number(b.fault.isOff ?? false) ||
  severityRank(a.fault) - severityRank(b.fault) ||
  a.since - b.since ||
  compareText(a.fault.key, b.fault.key);

/** The first state that applies wins. Unknown comes first, because no other state can be trusted then. */
export function stateOf(facts: ClusterFacts, evaluation: Evaluation) {
  const { outer, pendingError } = evaluation;
  const roots = [...evaluation.states, ...outer]
    .filter(({ findingId, fault }) => findingId === fault.id)
    .sort(byUrgency);
  const counting = roots.filter(stillCounts);
  const open = counting.filter(({ isDue }) => isDue);
  const holding = counting.filter(({ fault }) => fault.isBlocking);
  const remarkOf = (faultState: FaultState | undefined): Remark | undefined => {
    if (!faultState) return undefined;
    const { fault, isDue, since, sinceIsLowerBound } = faultState;
    const finding = evaluation.findings.find(({ id }) => id === fault.id);
    const reason = finding?.summary ?? (isDue ? undefined : fault.waiting) ?? fault.summary.one;
    return {
      reason: fault.isOff ? `${reason} (rule ${fault.rule} is off)` : reason,
      since,
      sinceIsLowerBound,
      faultState,
    };
  };
  const unknownCause = [...open, ...outer].find(
    (it) => (it.isDue || it.fault.readsSyncStatus) && it.fault.marksUnknown && !isCleared(it),
  );
  const isThePause = ({ fault }: FaultState) => facts.paused !== undefined && isA("pause", fault);
  const errorRemark = remarkOf(pendingError);
  // The cluster may have been changing for longer than it has had the error.
  const sinceChange =
    facts.unsettled?.since === undefined ? {} : { since: facts.unsettled.since, sinceIsLowerBound: false };

  const remarks: [ClusterState, Remark | undefined][] = [
    ["unknown", remarkOf(unknownCause) ?? facts.unseen],
    ["stuck", remarkOf(holding.find((faultState) => faultState.isDue && !isThePause(faultState)))],
    [
      "paused",
      facts.paused && {
        ...(remarkOf(counting.find(isThePause)) ?? facts.paused),
        reason: facts.paused.reason,
        faultState: undefined,
      },
    ],
    ["progressing", errorRemark && { ...errorRemark, ...sinceChange, dueAt: pendingError?.dueAt }],
    ["progressing", facts.unsettled ?? remarkOf(holding[0])],
  ];
  const [state, remark] = remarks.find(([, remark]) => remark) ?? ["healthy" as const, undefined];
  return { state, remark, severity: open.find(({ fault }) => !fault.isOff)?.fault.severity };
}

export function summarize(
  facts: ClusterFacts,
  evaluation: Evaluation,
  recoveredAt: number | undefined,
): ClusterSummary {
  const { state, remark, severity } = stateOf(facts, evaluation);
  const since = remark ? remark.since : latest([facts.readySince, recoveredAt]);
  const { profile } = facts;
  // Spelled out, so that all rows have one shape: the views walk ten thousand of them.
  return {
    managementCluster: profile.managementCluster,
    namespace: profile.namespace,
    name: profile.name,
    infrastructure: profile.infrastructure,
    controlPlaneProvider: profile.controlPlaneProvider,
    version: profile.version,
    targetVersion: profile.targetVersion,
    workerVersion: profile.workerVersion,
    controlPlane: profile.controlPlane,
    workers: profile.workers,
    labels: profile.labels,
    state,
    since: optionalTimestamp(since),
    sinceIsLowerBound: remark?.sinceIsLowerBound || undefined,
    reason: remark?.reason,
    dueAt: optionalTimestamp(remark?.dueAt),
    severity,
  };
}
