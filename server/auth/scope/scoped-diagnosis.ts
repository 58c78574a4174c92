import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { stateOf } from "@/lib/diagnosis/cluster-state";
import { listedFor } from "@/lib/diagnosis/finding-list";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import type { Unit } from "@/lib/diagnosis/unit";
import { displayName } from "@/lib/kube/identity";
import { derived } from "@/lib/kube/memoize";
import { scopeFinding } from "./findings";
import { OUTSIDE_SUMMARY, summaryOfRule, type ScopeFilter } from "./scope-filter";

/** A cluster's reason may describe a fault outside the scope, such as a dead provider. */
function scopeReason({ facts, evaluation }: Readonly<Partial<Unit>>, filter: ScopeFilter): string | undefined {
  const remark = facts && evaluation && stateOf(facts, evaluation).remark;
  if (!remark?.faultState) return remark?.reason;
  const { fault, isDue } = remark.faultState;
  const finding = evaluation?.findings.find(({ id }) => id === fault.id);
  if (filter.seesCause(finding ?? { ...fault, object: displayName(fault.ownerChain[0]) })) return remark.reason;
  // The rule's own sentence would call a normal wait, such as a running move, a fault.
  return !isDue && fault.waiting ? OUTSIDE_SUMMARY : summaryOfRule(fault.rule);
}

/** The part of a diagnosis that lies in a scope. Each list is filtered once, until it changes. */
export class ScopedDiagnosis implements DiagnosisResults {
  constructor(
    private readonly whole: DiagnosisResults,
    private readonly filter: ScopeFilter,
  ) {}

  private readonly sees = ({ managementCluster, namespace }: Omit<ClusterId, "name">): boolean =>
    this.filter.scope.sees(managementCluster, namespace);

  private readonly narrowFindings = derived((findings: Finding[]) =>
    findings.flatMap((finding) => scopeFinding(this.whole, this.filter, finding) ?? []),
  );

  private readonly narrowSummary = derived((summary: ClusterSummary) =>
    this.sees(summary)
      ? { ...summary, reason: scopeReason(this.whole.cluster(summary) ?? {}, this.filter) }
      : undefined,
  );

  private readonly narrowClusters = derived((clusters: ClusterSummary[]) =>
    clusters.flatMap((summary) => this.narrowSummary(summary) ?? []),
  );

  private readonly narrowRollouts = derived((findings: Finding[]) =>
    derived((rollouts: Rollout[]) => {
      const summaries = new Map(findings.map(({ id, summary }) => [id, summary]));
      return rollouts.filter(this.sees).map(({ blockedBy, ...rollout }) => ({
        ...rollout,
        blockedBy: blockedBy && { ...blockedBy, summary: summaries.get(blockedBy.id) ?? OUTSIDE_SUMMARY },
      }));
    }),
  );

  hasDiagnosed(managementCluster: string): boolean {
    return this.whole.hasDiagnosed(managementCluster);
  }

  findings(): Finding[] {
    return this.narrowFindings(this.whole.findings());
  }

  pending(): Finding[] {
    return this.narrowFindings(this.whole.pending());
  }

  clusters(): ClusterSummary[] {
    return this.narrowClusters(this.whole.clusters());
  }

  rollouts(): Rollout[] {
    return this.narrowRollouts(this.findings())(this.whole.rollouts());
  }

  cluster(id: ClusterId): Readonly<Unit> | undefined {
    const unit = this.sees(id) ? this.whole.cluster(id) : undefined;
    return unit && { ...unit, summary: unit.summary && this.narrowSummary(unit.summary) };
  }

  management(managementCluster: string): Readonly<Unit> | undefined {
    return this.filter.scope.seesAllOf(managementCluster) ? this.whole.management(managementCluster) : undefined;
  }

  /** A unit that compares twins is listed if any of them is in scope, and still names the others. */
  unitsDetecting(rule: string): Readonly<Unit>[] {
    const touchesScope = (unit: Readonly<Unit>) =>
      unit.scope === "fleet" ? unit.faults.some(({ clusters }) => clusters.some(this.sees)) : this.sees(unit);
    return this.whole.unitsDetecting(rule).filter(touchesScope);
  }

  findingsOf(id: ClusterId): Finding[] {
    return listedFor(this.cluster(id)?.evaluation, this.findings());
  }

  pendingOf(id: ClusterId): Finding[] {
    return listedFor(this.cluster(id)?.evaluation?.pending, this.pending());
  }

  reader(managementCluster: string): CacheReader | undefined {
    return this.whole.reader(managementCluster);
  }
}
