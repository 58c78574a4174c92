import { clusterIdOf } from "@/lib/api/cluster-id";
import type { Evidence, Finding } from "@/lib/api/findings";
import { MAX_SYMPTOMS, mergeFindings } from "@/lib/diagnosis/finding";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { pick } from "@/lib/kube/pick";
import { unreadable } from "@/lib/rules/unreadable";
import { OUTSIDE_ADVICE, type ScopeFilter } from "./scope-filter";

/** The clusters in scope that a finding holds up in one management cluster, each with its symptoms. */
function unitFindingsIn(
  diagnosis: DiagnosisResults,
  { scope }: ScopeFilter,
  finding: Finding,
  managementCluster: string,
) {
  if (!scope.knows(managementCluster)) return [];
  return finding.clusters.flatMap((cluster) => {
    const place = clusterIdOf(managementCluster, cluster);
    if (!scope.sees(managementCluster, place.namespace)) return [];
    const evaluation = diagnosis.cluster(place)?.evaluation;
    const unitFindings = finding.dueAt ? evaluation?.pending : evaluation;
    const own = unitFindings?.findings.find(({ id }) => id === finding.id);
    const share = own ?? unitFindings?.outerFindings.find(({ findingId }) => findingId === finding.id);
    return share ? [{ cluster, own, symptoms: share.symptoms }] : [];
  });
}

/** An unreadable kind may hide any tenant's clusters, so every tenant of that management cluster sees the finding. */
const mayHideClusters = (finding: Finding): boolean =>
  finding.severity !== "info" && [finding, ...finding.symptoms].some(({ rule }) => rule === unreadable.id);

/** The finding as this scope sees it. Nothing if it touches nothing in scope. */
export function scopeFinding(diagnosis: DiagnosisResults, filter: ScopeFilter, whole: Finding): Finding | undefined {
  const { scope } = filter;
  const home = whole.managementCluster;
  const places = [...new Set([home, ...whole.evidence.flatMap(({ managementCluster }) => managementCluster ?? [])])];
  if (places.every((place) => scope.seesAllOf(place))) return whole;

  // A finding about twins belongs to one management cluster. A tenant who sees only the other one gets it there.
  const sides = places.map((place) => ({ place, unitFindings: unitFindingsIn(diagnosis, filter, whole, place) }));
  const isSeenAtHome = scope.seesObject(home, whole.object) || (scope.knows(home) && mayHideClusters(whole));
  const place = isSeenAtHome ? home : sides.find(({ unitFindings }) => unitFindings.length > 0)?.place;
  if (place === undefined) return undefined;

  const unitFindings = sides.flatMap(({ unitFindings }) => unitFindings);
  // Where several tenants' clusters share a finding, each reads what its own clusters report.
  const [first, ...others] = unitFindings.flatMap(({ own }) => own ?? []);
  const finding = first ? mergeFindings([first, ...others]) : whole;
  const isCited = ({ managementCluster = home, object }: Evidence) => scope.seesObject(managementCluster, object);
  return {
    ...pick(finding, "id", "rule", "stale", "severity", "since", "sinceIsLowerBound", "nonBlocking", "dueAt"),
    ...pick(finding, "returns", "lastSeenAt", "clearedAt", "closesAt"),
    impact: first && finding.impact,
    managementCluster: place,
    object: filter.object(place, finding.object),
    clusters: [...new Set(unitFindings.map(({ cluster }) => cluster))],
    summary: filter.summary(finding),
    advice: filter.seesCause(finding) ? finding.advice : OUTSIDE_ADVICE,
    runbook: filter.seesCause(finding) ? finding.runbook : undefined,
    commands: filter.seesCause(finding) && finding.evidence.every(isCited) ? finding.commands : undefined,
    evidence: finding.evidence
      .filter(isCited)
      .map(({ managementCluster = home, ...cited }) =>
        managementCluster === place ? cited : { ...cited, managementCluster },
      ),
    remedies: finding.remedies.filter(({ managementCluster, object }) => scope.seesObject(managementCluster, object)),
    symptoms: unitFindings
      .flatMap(({ symptoms }) => symptoms)
      .filter(({ object }) => scope.seesObject(place, object))
      .slice(0, MAX_SYMPTOMS)
      .map((symptom) => ({ ...symptom, summary: filter.storedSummary({ ...symptom, managementCluster: place }) })),
  };
}
