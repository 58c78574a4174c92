import type { ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { MaintenanceWindow, Silence } from "@/lib/api/silences";
import { homeOf, SHARED } from "@/lib/capi/names";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { derived } from "@/lib/kube/memoize";
import { selectorMatcher } from "@/lib/kube/selector";
import { clustersHeldUp } from "@/lib/lists/labels";
import { isWorseThan, type SilenceMap } from "./silences";

/** A maintenance window that has not ended, and whether it has begun. */
export type ScheduledWindow = MaintenanceWindow & { active: boolean };

export type LabelledCluster = Pick<ClusterSummary, "managementCluster" | "namespace" | "labels">;

/** Gives the test of whether a window covers a cluster. */
export const coverageOf = derived(({ managementClusters, namespace, labelSelector }: MaintenanceWindow) => {
  const isSelected = selectorMatcher(labelSelector);
  return (cluster: LabelledCluster | undefined): boolean =>
    cluster !== undefined &&
    (namespace ?? cluster.namespace) === cluster.namespace &&
    managementClusters.includes(cluster.managementCluster) &&
    isSelected(cluster.labels);
});

/** The cause must lie where the window's maker is an operator: a tenant's window never silences a dead provider. */
const mayHold = (window: MaintenanceWindow, finding: Finding): boolean =>
  window.managementClusters.includes(finding.managementCluster) &&
  (window.namespace === undefined || window.namespace === homeOf(finding.object)) &&
  !isWorseThan(finding, window);

function toSilence(window: MaintenanceWindow, finding: Finding): Silence {
  const { id, actor, reason, createdAt, endsAt: expiresAt, severity, namespace = SHARED } = window;
  const { id: findingId, rule, managementCluster, object, summary } = finding;
  const mark = { id, actor, reason, createdAt, expiresAt, maintenance: true };
  return { ...mark, findingId, rule, managementCluster, namespace, object, summary, severity };
}

/** The silences, and one more for each finding whose clusters all lie in one active window. */
export function withMaintenance(
  silences: SilenceMap,
  windows: readonly ScheduledWindow[],
  diagnosis: DiagnosisResults,
): SilenceMap {
  const active = windows.filter((window) => window.active);
  if (active.length === 0) return silences;
  const all = new Map(silences);
  for (const finding of diagnosis.findings()) {
    const own = silences.get(finding.id);
    const candidates = own && !isWorseThan(finding, own) ? [] : active.filter((window) => mayHold(window, finding));
    const heldUp = candidates.length > 0 ? clustersHeldUp(diagnosis, finding) : [];
    const window = candidates.find((it) => heldUp.every((id) => coverageOf(it)(diagnosis.cluster(id)?.summary)));
    if (window && heldUp.length > 0) all.set(finding.id, toSilence(window, finding));
  }
  return all;
}
