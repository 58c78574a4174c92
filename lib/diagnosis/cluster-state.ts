import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClusterState } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { latest, timestamp } from "@/lib/kube/time";
import type { ClusterFacts } from "./cluster-facts";
import { severityRank } from "./finding";
import type { Standing } from "./standing";
import { isA } from "./suspicion";
import type { Verdict } from "./verdict";

interface Remark {
  reason: string;
  since?: number;
  sinceIsLowerBound?: boolean;
  /** The fault that `reason` describes. Absent if the reason comes from the cluster's own status. */
  fault?: Standing;
}

const byUrgency = (a: Standing, b: Standing): number =>
  severityRank(a.suspicion) - severityRank(b.suspicion) ||
  a.since - b.since ||
  compareText(a.suspicion.key, b.suspicion.key);

/** The first state that applies wins. Unknown comes first, because no other state can be trusted then. */
export function stateOf(facts: ClusterFacts, verdict: Verdict) {
  const { outer } = verdict;
  const roots = [...verdict.standings, ...outer]
    .filter(({ findingId, suspicion }) => findingId === suspicion.id)
    .sort(byUrgency);
  const open = roots.filter(({ isDue }) => isDue);
  const holding = roots.filter(({ suspicion }) => suspicion.holdsUp);
  const remarkOf = (standing: Standing | undefined): Remark | undefined => {
    if (!standing) return undefined;
    const { suspicion, isDue, since, sinceIsLowerBound } = standing;
    const finding = verdict.findings.find(({ id }) => id === suspicion.id);
    const reason = finding?.summary ?? (isDue ? undefined : suspicion.waiting) ?? suspicion.summary.one;
    return { reason, since, sinceIsLowerBound, fault: standing };
  };
  const blinding = [...open, ...outer].find(({ isDue, suspicion }) => isDue && suspicion.blinds);
  const isThePause = ({ suspicion }: Standing) => facts.paused !== undefined && isA("pause", suspicion);

  const remarks: [ClusterState, Remark | undefined][] = [
    ["unknown", remarkOf(blinding) ?? facts.unseen],
    ["stuck", remarkOf(holding.find((standing) => standing.isDue && !isThePause(standing)))],
    [
      "paused",
      facts.paused && {
        ...(remarkOf(roots.find(isThePause)) ?? facts.paused),
        reason: facts.paused.reason,
        fault: undefined,
      },
    ],
    ["progressing", facts.unsettled ?? remarkOf(holding[0])],
  ];
  const [state, remark] = remarks.find(([, remark]) => remark) ?? ["healthy" as const, undefined];
  return { state, remark, severity: open[0]?.suspicion.severity };
}

export function summarize(facts: ClusterFacts, verdict: Verdict, recoveredAt: number | undefined): ClusterSummary {
  const { state, remark, severity } = stateOf(facts, verdict);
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
    controlPlane: profile.controlPlane,
    workers: profile.workers,
    state,
    since: since === undefined ? undefined : timestamp(since),
    sinceIsLowerBound: remark?.sinceIsLowerBound || undefined,
    reason: remark?.reason,
    severity,
  };
}
