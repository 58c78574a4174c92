import type { ClusterSummary } from "@/lib/api/clusters";
import type { Finding, FindingsQuery, FindingsResult } from "@/lib/api/findings";
import type { FindingRow, TriageView } from "@/lib/api/views";
import { holdsUp } from "@/lib/api/vocabulary";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { groupById } from "@/lib/diagnosis/finding";
import { parseDisplayName } from "@/lib/kube/identity";
import { moveInterrupted } from "@/lib/rules/move-interrupted";
import { countStates } from "./clusters";
import { derived } from "./derived";
import { page } from "./paging";
import { markSilenced, type SilenceMap } from "./silences";

const NAMED_CLUSTERS = 20;

/** The rule cites the target, then the source. */
function moveOf({ rule, evidence, managementCluster: home }: Finding): FindingRow["move"] {
  if (rule !== moveInterrupted.id) return undefined;
  const [target, source] = new Set(evidence.map(({ managementCluster = home }) => managementCluster));
  return source && target ? { source, target } : undefined;
}

export const toRow = (finding: Finding): FindingRow => ({
  ...finding,
  clusters: finding.clusters.slice(0, NAMED_CLUSTERS),
  clusterCount: finding.clusters.length,
  move: moveOf(finding),
});

export function findingView(findings: readonly Finding[], id: string): FindingRow | null {
  const finding = findings.find((finding) => finding.id === id);
  return finding ? toRow(finding) : null;
}

const isIn = ({ object, clusters }: Finding, namespace: string): boolean =>
  parseDisplayName(object)?.namespace === namespace || clusters.some((cluster) => cluster.startsWith(`${namespace}/`));

export const listFindings = (
  diagnosis: DiagnosisResults,
  silences: SilenceMap,
  state: FindingsQuery["state"],
): readonly Finding[] => (state === "pending" ? diagnosis.pending() : markSilenced(diagnosis.findings(), silences));

export function queryFindings(findings: readonly Finding[], query: FindingsQuery): FindingsResult {
  const { namespace, cluster } = query;
  const matching = findings.filter(
    (finding) =>
      (["managementCluster", "rule", "severity"] as const).every(
        (field) => (query[field] ?? finding[field]) === finding[field],
      ) &&
      (namespace === undefined || isIn(finding, namespace)) &&
      (cluster === undefined || finding.clusters.includes(cluster)),
  );
  const { rows, ...rest } = page(matching, query);
  return { findings: rows, ...rest };
}

const needsAttention = ({ severity, silence }: Finding): boolean => severity !== "info" && !silence;

const countHeldUp = derived((findings: readonly Finding[]): number => {
  const blocking = findings.filter((finding) => holdsUp(finding) && !finding.silence);
  const places = groupById(blocking, ({ managementCluster }) => managementCluster);
  // In an outage one finding holds up every cluster, and its list need not be walked.
  const distinctIn = (here: [Finding, ...Finding[]]) =>
    here.length === 1 ? here[0].clusters.length : new Set(here.flatMap(({ clusters }) => clusters)).size;
  return [...places.values()].reduce((sum, here) => sum + distinctIn(here), 0);
});

export function triageView(
  all: readonly Finding[],
  pending: readonly Finding[],
  clusters: readonly ClusterSummary[],
  limit: number,
): Omit<TriageView, "rollouts"> {
  const findings = all.filter(needsAttention);
  const advisories = all.filter(({ severity, silence }) => severity === "info" && !silence);
  const silenced = all.filter(({ silence }) => silence);
  return {
    states: countStates(clusters),
    findings: findings.slice(0, limit).map(toRow),
    findingCount: findings.length,
    clustersHeldUp: countHeldUp(all),
    causeCount: findings.filter(holdsUp).length,
    pending: pending.slice(0, limit).map(toRow),
    pendingCount: pending.length,
    advisories: advisories.slice(0, limit).map(toRow),
    advisoryCount: advisories.length,
    silenced: silenced.slice(0, limit).map(toRow),
    silencedCount: silenced.length,
  };
}
