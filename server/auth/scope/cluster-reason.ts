import type { ClusterSummary } from "@/lib/api/clusters";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import type { Suspicion } from "@/lib/diagnosis/suspicion";
import { displayName } from "@/lib/kube/identity";
import type { Cause, Lens } from "./lens";
import { OUTSIDE_SUMMARY } from "./wording";

const asCauses = ({ rule, managementCluster, lineage, summary, waiting, evidence }: Suspicion): Cause[] =>
  [summary.one, waiting ?? summary.one].map((words) => ({
    rule,
    managementCluster,
    evidence,
    object: displayName(lineage[0]),
    summary: words,
  }));

/** A reason is shown only once it has been traced to something in scope. */
export function scopeReason(diagnosis: Diagnosis, lens: Lens, cluster: ClusterSummary): string | undefined {
  const { reason } = cluster;
  const { facts, verdict, suspicions = [] } = diagnosis.cluster(cluster) ?? {};
  if (!reason || [facts?.unseen, facts?.paused, facts?.unsettled].some((own) => own?.reason === reason)) return reason;
  const wide = diagnosis.management(cluster.managementCluster)?.suspicions ?? [];
  const isOrigin = ({ summary }: Cause) => summary === reason;
  const origin =
    verdict?.findings.find(isOrigin) ??
    [...suspicions, ...wide].flatMap(asCauses).find(isOrigin) ??
    diagnosis.findingsOf(cluster).find(isOrigin);
  return origin ? lens.summary(origin) : OUTSIDE_SUMMARY;
}
