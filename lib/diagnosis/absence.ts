// Whether a finding that is no longer listed is really gone. After a restart no stale finding stands in for an unread one.
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { parseDisplayName } from "@/lib/kube/identity";
import { RULES } from "@/lib/rules";
import { unreadable } from "@/lib/rules/unreadable";
import type { Diagnosis } from "./diagnosis";

/** For a cluster that does not exist, whether it would be seen if it did. */
export function isInSight(diagnosis: Diagnosis, id: ClusterId): boolean {
  if (!diagnosis.hasJudged(id.managementCluster)) return false;
  const state = diagnosis.cluster(id)?.summary?.state;
  if (state) return state !== "unknown";
  const sight = diagnosis.reader(id.managementCluster)?.sight;
  return sight?.state === "connected" && sight.kinds.every((kind) => kind.optional || kind.state === "listed");
}

/** Still there, as a symptom of another finding. */
export function isFolded(diagnosis: Diagnosis, cluster: ClusterId, findingId: string): boolean {
  const standings = diagnosis.cluster(cluster)?.verdict?.standings ?? [];
  return standings.some(({ suspicion, isDue }) => isDue && suspicion.id === findingId);
}

function isEvidenceInSight(diagnosis: Diagnosis, finding: Finding): boolean {
  return [finding, ...finding.evidence].every(({ object, managementCluster = finding.managementCluster }) => {
    const sight = diagnosis.reader(managementCluster)?.sight;
    const { kind, namespace } = parseDisplayName(object) ?? {};
    const sights = sight?.kinds.filter((seen) => seen.kind === kind && (seen.namespace ?? namespace) === namespace);
    const isRead = finding.rule === unreadable.id || sights?.every(({ state }) => state === "listed");
    return diagnosis.hasJudged(managementCluster) && sight?.state === "connected" && isRead;
  });
}

function areClustersInSight(diagnosis: Diagnosis, { rule, managementCluster, clusters }: Finding): boolean {
  // A provider is back whatever else keeps its clusters unknown.
  if (RULES.some(({ id, scope }) => id === rule && scope === "management")) return true;
  return clusters.every((cluster) => {
    const [namespace = "", name = ""] = cluster.split("/");
    return isInSight(diagnosis, { managementCluster, namespace, name });
  });
}

/** Those of the findings that fresh data shows to be gone. Ask only while the diagnosis is settled. */
export function disproved(diagnosis: Diagnosis, unlisted: readonly Finding[]): Finding[] {
  const rules = [...new Set(unlisted.map(({ rule }) => rule))];
  const standings = rules
    .flatMap((rule) => diagnosis.suspecting(rule))
    .flatMap(({ verdict }) => verdict?.standings ?? []);
  const folded = new Set(standings.filter(({ isDue }) => isDue).map(({ suspicion }) => suspicion.id));
  // Refloat's own clock dates an outage, so after a restart one may be there and not yet due.
  const outages = new Set(standings.map(({ suspicion }) => suspicion.rule === unreadable.id && suspicion.id));
  return unlisted
    .filter(({ id }) => !folded.has(id) && !outages.has(id))
    .filter((finding) => isEvidenceInSight(diagnosis, finding) && areClustersInSight(diagnosis, finding));
}
