import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";
import type { Reader } from "@/lib/capi/reader";
import { Diagnosis } from "@/lib/diagnosis/diagnosis";
import type { Unit } from "@/lib/diagnosis/unit";
import { derived } from "@/lib/views/derived";
import { scopeReason } from "./cluster-reason";
import { scopeFinding } from "./findings";
import type { Lens } from "./lens";
import { OUTSIDE_SUMMARY } from "./wording";

/** The part of a diagnosis that lies in a scope. It extends an empty one, so a method not named here finds nothing. */
export class ScopedDiagnosis extends Diagnosis {
  constructor(
    private readonly whole: Diagnosis,
    private readonly lens: Lens,
  ) {
    super([], { rules: [] });
  }

  private readonly sees = ({ managementCluster, namespace }: Omit<ClusterId, "name">): boolean =>
    this.lens.scope.sees(managementCluster, namespace);

  private readonly narrowFindings = derived((findings: Finding[]) =>
    findings.flatMap((finding) => scopeFinding(this.whole, this.lens, finding) ?? []),
  );

  private readonly narrowSummary = derived((summary: ClusterSummary) =>
    this.sees(summary) ? { ...summary, reason: scopeReason(this.whole, this.lens, summary) } : undefined,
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

  override hasJudged(managementCluster: string): boolean {
    return this.whole.hasJudged(managementCluster);
  }

  override findings(): Finding[] {
    return this.narrowFindings(this.whole.findings());
  }

  override pending(): Finding[] {
    return this.narrowFindings(this.whole.pending());
  }

  override clusters(): ClusterSummary[] {
    return this.narrowClusters(this.whole.clusters());
  }

  override rollouts(): Rollout[] {
    return this.narrowRollouts(this.findings())(this.whole.rollouts());
  }

  override cluster(id: ClusterId): Readonly<Unit> | undefined {
    const unit = this.sees(id) ? this.whole.cluster(id) : undefined;
    return unit && { ...unit, summary: unit.summary && this.narrowSummary(unit.summary) };
  }

  override management(managementCluster: string): Readonly<Unit> | undefined {
    return this.lens.scope.seesAllOf(managementCluster) ? this.whole.management(managementCluster) : undefined;
  }

  /** A unit of fleet scope may have sides that are out of scope. */
  override suspecting(rule: string): Readonly<Unit>[] {
    const touchesScope = (unit: Readonly<Unit>) =>
      unit.scope === "fleet" ? unit.suspicions.some(({ clusters }) => clusters.some(this.sees)) : this.sees(unit);
    return this.whole.suspecting(rule).filter(touchesScope);
  }

  override configuredPatience(rule: string, managementCluster: string): number | undefined {
    return this.whole.configuredPatience(rule, managementCluster);
  }

  /** A reader sees everything, so each view that uses one is narrowed again in views.ts. */
  override reader(managementCluster: string): Reader | undefined {
    return this.whole.reader(managementCluster);
  }
}
