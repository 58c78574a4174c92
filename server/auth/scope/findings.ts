import type { Finding } from "@/lib/api/findings";
import { clusterIdOf } from "@/lib/api/vocabulary";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { MAX_SYMPTOMS } from "@/lib/diagnosis/finding";
import { unreadable } from "@/lib/rules/unreadable";
import type { Lens } from "./lens";
import { OUTSIDE_ADVICE } from "./wording";

/** The clusters in scope that a finding holds up in one management cluster, with what folds under it in each. */
function sharesIn(diagnosis: Diagnosis, { scope }: Lens, finding: Finding, managementCluster: string) {
  if (!scope.knows(managementCluster)) return [];
  return finding.clusters.flatMap((cluster) => {
    const place = clusterIdOf(managementCluster, cluster);
    if (!scope.sees(managementCluster, place.namespace)) return [];
    const verdict = diagnosis.cluster(place)?.verdict;
    const shares = finding.dueAt ? verdict?.pending : verdict;
    const share =
      shares?.findings.find(({ id }) => id === finding.id) ??
      shares?.heldBy.find(({ findingId }) => findingId === finding.id);
    return share ? [{ cluster, symptoms: share.symptoms }] : [];
  });
}

/** What cannot be read may hold anyone's clusters, so everyone there must hear of it. */
const mayHideClusters = (finding: Finding): boolean =>
  finding.severity !== "info" && [finding, ...finding.symptoms].some(({ rule }) => rule === unreadable.id);

/** The finding as this scope sees it. Nothing if it touches nothing in scope. */
export function scopeFinding(diagnosis: Diagnosis, lens: Lens, finding: Finding): Finding | undefined {
  const { scope } = lens;
  const home = finding.managementCluster;
  const places = [...new Set([home, ...finding.evidence.flatMap(({ managementCluster }) => managementCluster ?? [])])];
  if (places.every((place) => scope.seesAllOf(place))) return finding;

  // A finding about twins lies on one side, and is shown on the other to those who see only that.
  const sides = places.map((place) => ({ place, shares: sharesIn(diagnosis, lens, finding, place) }));
  const isSeenAtHome = scope.seesObject(home, finding.object) || (scope.knows(home) && mayHideClusters(finding));
  const place = isSeenAtHome ? home : sides.find(({ shares }) => shares.length > 0)?.place;
  if (place === undefined) return undefined;

  const shares = sides.flatMap(({ shares }) => shares);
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
    object: lens.object(place, finding.object),
    clusters: [...new Set(shares.map(({ cluster }) => cluster))],
    summary: lens.summary(finding),
    advice: lens.seesCause(finding) ? finding.advice : OUTSIDE_ADVICE,
    evidence: finding.evidence
      .filter(({ managementCluster = home, object }) => scope.seesObject(managementCluster, object))
      .map(({ managementCluster = home, ...cited }) =>
        managementCluster === place ? cited : { ...cited, managementCluster },
      ),
    remedies: finding.remedies.filter(({ managementCluster, object }) => scope.seesObject(managementCluster, object)),
    symptoms: shares
      .flatMap(({ symptoms }) => symptoms)
      .filter(({ object }) => scope.seesObject(place, object))
      .slice(0, MAX_SYMPTOMS)
      .map((symptom) => ({ ...symptom, summary: lens.keptSummary({ ...symptom, managementCluster: place }) })),
  };
}
