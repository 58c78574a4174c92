import type { Finding } from "@/lib/api/findings";
import { clusterIdOf } from "@/lib/api/vocabulary";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { MAX_SYMPTOMS } from "@/lib/diagnosis/finding";
import { unreadable } from "@/lib/rules/unreadable";
import type { ScopeFilter } from "./scope-filter";
import { OUTSIDE_ADVICE } from "./wording";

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
    const share =
      unitFindings?.findings.find(({ id }) => id === finding.id) ??
      unitFindings?.outerFindings.find(({ findingId }) => findingId === finding.id);
    return share ? [{ cluster, symptoms: share.symptoms }] : [];
  });
}

/** An unreadable kind may hide any tenant's clusters, so every tenant of that management cluster sees the finding. */
const mayHideClusters = (finding: Finding): boolean =>
  finding.severity !== "info" && [finding, ...finding.symptoms].some(({ rule }) => rule === unreadable.id);

/** The finding as this scope sees it. Nothing if it touches nothing in scope. */
export function scopeFinding(diagnosis: DiagnosisResults, filter: ScopeFilter, finding: Finding): Finding | undefined {
  const { scope } = filter;
  const home = finding.managementCluster;
  const places = [...new Set([home, ...finding.evidence.flatMap(({ managementCluster }) => managementCluster ?? [])])];
  if (places.every((place) => scope.seesAllOf(place))) return finding;

  // A finding about twins belongs to one management cluster. A tenant who sees only the other one gets it there.
  const sides = places.map((place) => ({ place, unitFindings: unitFindingsIn(diagnosis, filter, finding, place) }));
  const isSeenAtHome = scope.seesObject(home, finding.object) || (scope.knows(home) && mayHideClusters(finding));
  const place = isSeenAtHome ? home : sides.find(({ unitFindings }) => unitFindings.length > 0)?.place;
  if (place === undefined) return undefined;

  const unitFindings = sides.flatMap(({ unitFindings }) => unitFindings);
  const { id, rule, stale, severity, since, sinceIsLowerBound, nonBlocking, dueAt } = finding;
  return {
    id,
    rule,
    stale,
    severity,
    since,
    sinceIsLowerBound,
    nonBlocking,
    dueAt,
    managementCluster: place,
    object: filter.object(place, finding.object),
    clusters: [...new Set(unitFindings.map(({ cluster }) => cluster))],
    summary: filter.summary(finding),
    advice: filter.seesCause(finding) ? finding.advice : OUTSIDE_ADVICE,
    runbook: filter.seesCause(finding) ? finding.runbook : undefined,
    commands: filter.seesCause(finding) ? finding.commands : undefined,
    evidence: finding.evidence
      .filter(({ managementCluster = home, object }) => scope.seesObject(managementCluster, object))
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
