// Tells whether a finding that is no longer listed is repaired, or whether its objects just cannot be read.
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { parseDisplayName, sameKind } from "@/lib/kube/identity";
import { EVENT } from "@/lib/kube/kinds";
import { isFullyRead } from "@/lib/kube/sync-status";
import { ruleOf } from "@/lib/rules";
import type { Diagnosis } from "./diagnosis";
import { isCleared, type FaultState } from "./fault-state";

/** For a cluster that does not exist, whether it would be seen if it did. */
export function isReadable(diagnosis: Diagnosis, id: ClusterId): boolean {
  if (!diagnosis.hasDiagnosed(id.managementCluster)) return false;
  const { summary, faults = [] } = diagnosis.cluster(id) ?? {};
  if (summary) return summary.state !== "unknown" && !faults.some(({ rule }) => ruleOf(rule)?.hidesStatus);
  return isFullyRead(diagnosis.reader(id.managementCluster)?.syncStatus);
}

/** Still there, as a symptom of another finding. */
export function isFolded(diagnosis: Diagnosis, cluster: ClusterId, findingId: string): boolean {
  const states = diagnosis.cluster(cluster)?.evaluation?.states ?? [];
  return states.some((it) => it.isDue && !isCleared(it) && it.fault.id === findingId);
}

function isEvidenceReadable(diagnosis: Diagnosis, finding: Finding): boolean {
  return [finding, ...finding.evidence].every(({ object, managementCluster = finding.managementCluster }) => {
    const syncStatus = diagnosis.reader(managementCluster)?.syncStatus;
    const { kind, namespace } = parseDisplayName(object) ?? {};
    const syncStatuses = syncStatus?.kinds.filter(
      (seen) => seen.kind === kind && (seen.namespace ?? namespace) === namespace,
    );
    const isRead = ruleOf(finding.rule)?.readsSyncStatus || syncStatuses?.every(({ state }) => state === "listed");
    // A finding based on Events cites their subject, so Events must be readable too, unless they were always forbidden.
    const missesEvents = syncStatus?.kinds.some(
      (seen) => sameKind(seen, EVENT) && seen.state !== "listed" && seen.problem?.cause !== "forbidden",
    );
    return diagnosis.hasDiagnosed(managementCluster) && syncStatus?.state === "connected" && isRead && !missesEvents;
  });
}

function areClustersReadable(diagnosis: Diagnosis, { rule, managementCluster, clusters }: Finding): boolean {
  // A provider that runs again has recovered, even if its clusters are unknown for another reason.
  if (ruleOf(rule)?.scope === "management") return true;
  return clusters.every((cluster) => isReadable(diagnosis, clusterIdOf(managementCluster, cluster)));
}

/** The ids of the findings that fresh data shows to be gone. One that is folded under another is not. */
export function disproved(diagnosis: Diagnosis, unlisted: readonly Finding[]): string[] {
  const rules = [...new Set(unlisted.map(({ rule }) => rule))];
  const states = rules
    .flatMap((rule) => diagnosis.unitsDetecting(rule))
    .flatMap(({ evaluation }) => evaluation?.states ?? []);
  // An error whose clock was lost is pending again, and so not listed, although it is still there.
  const isThere = ({ isDue, undetectedAt, fault }: FaultState) => isDue || (!undetectedAt && !fault.waiting);
  const present = new Set(states.filter(isThere).map(({ fault }) => fault.id));
  return unlisted
    .filter(({ id }) => !present.has(id))
    .filter((finding) => isEvidenceReadable(diagnosis, finding) && areClustersReadable(diagnosis, finding))
    .map(({ id }) => id);
}
