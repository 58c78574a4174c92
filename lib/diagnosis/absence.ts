// Whether a finding that is no longer listed is really gone. After a restart no stale finding stands in for an unread one.
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { clusterIdOf } from "@/lib/api/vocabulary";
import { EVENT } from "@/lib/kube/kinds";
import { parseDisplayName, sameKind } from "@/lib/kube/identity";
import { isFullyRead } from "@/lib/kube/sight";
import { latest } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import type { Diagnosis } from "./diagnosis";
import { groupById } from "./finding";

/** For a cluster that does not exist, whether it would be seen if it did. */
export function isInSight(diagnosis: Diagnosis, id: ClusterId): boolean {
  if (!diagnosis.hasJudged(id.managementCluster)) return false;
  const { summary, suspicions = [] } = diagnosis.cluster(id) ?? {};
  if (summary) return summary.state !== "unknown" && !suspicions.some(({ rule }) => ruleOf(rule)?.hidesStatus);
  return isFullyRead(diagnosis.reader(id.managementCluster)?.sight);
}

/** Still there, as a symptom of another finding. */
export function isFolded(diagnosis: Diagnosis, cluster: ClusterId, findingId: string): boolean {
  const standings = diagnosis.cluster(cluster)?.verdict?.standings ?? [];
  return standings.some(({ suspicion, isDue }) => isDue && [suspicion.id, suspicion.formerId].includes(findingId));
}

function isEvidenceInSight(diagnosis: Diagnosis, finding: Finding): boolean {
  return [finding, ...finding.evidence].every(({ object, managementCluster = finding.managementCluster }) => {
    const sight = diagnosis.reader(managementCluster)?.sight;
    const { kind, namespace } = parseDisplayName(object) ?? {};
    const sights = sight?.kinds.filter((seen) => seen.kind === kind && (seen.namespace ?? namespace) === namespace);
    const isRead = ruleOf(finding.rule)?.worksBlind || sights?.every(({ state }) => state === "listed");
    // A finding may rest on Events, and cite their subject. Where they are forbidden, none does.
    const missesEvents = sight?.kinds.some(
      (seen) => sameKind(seen, EVENT) && seen.state !== "listed" && seen.problem?.cause !== "forbidden",
    );
    return diagnosis.hasJudged(managementCluster) && sight?.state === "connected" && isRead && !missesEvents;
  });
}

function areClustersInSight(diagnosis: Diagnosis, { rule, managementCluster, clusters }: Finding): boolean {
  // A provider is back whatever else keeps its clusters unknown.
  if (ruleOf(rule)?.scope === "management") return true;
  return clusters.every((cluster) => isInSight(diagnosis, clusterIdOf(managementCluster, cluster)));
}

/**
 * Those of the findings that fresh data shows to be gone, each with the time for which that may yet prove wrong: a
 * fault whose clock has been reset is no finding until its patience runs out again. Ask only while settled.
 */
export function disproved(diagnosis: Diagnosis, unlisted: readonly Finding[]): { id: string; doubt: number }[] {
  const rules = [...new Set(unlisted.map(({ rule }) => rule))];
  const standings = rules
    .flatMap((rule) => diagnosis.suspecting(rule))
    .flatMap(({ verdict }) => verdict?.standings ?? []);
  const byId = groupById(standings, ({ suspicion }) => suspicion.id);
  const byFormerId = groupById(standings, ({ suspicion }) => suspicion.formerId ?? "");
  return unlisted.flatMap((finding) => {
    const own = byId.get(finding.id) ?? byFormerId.get(finding.id) ?? [];
    const isSeen = isEvidenceInSight(diagnosis, finding) && areClustersInSight(diagnosis, finding);
    if (!isSeen || own.some(({ isDue }) => isDue)) return [];
    return { id: finding.id, doubt: latest(own.map(({ suspicion }) => suspicion.patience)) ?? 0 };
  });
}
