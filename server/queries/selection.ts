import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClusterSelection, ReadinessResult } from "@/lib/api/upgrades";
import { CLUSTER } from "@/lib/capi/names";
import { sameKind } from "@/lib/kube/identity";
import { selectorMatcher } from "@/lib/kube/selector";
import type { KindSyncStatus } from "@/lib/kube/sync-status";
import { syncStatusView } from "@/lib/views/management-cluster";
import { matches } from "@/lib/views/paging";
import type { FleetState } from "./query";

export function select({ diagnosis }: FleetState, selection: ClusterSelection): ClusterSummary[] {
  const hasLabels = selectorMatcher(selection.labelSelector);
  return diagnosis
    .clusters()
    .filter(
      (row) =>
        matches(row, selection, "managementCluster", "namespace") &&
        (selection.cluster === undefined || selection.cluster === `${row.namespace}/${row.name}`) &&
        hasLabels(row.labels),
    );
}

/** The management clusters whose list of Clusters may be incomplete where the selection looks. */
export function unreadIn(
  { diagnosis, sources, scope, troubles }: FleetState,
  selection: ClusterSelection,
): ReadinessResult["unread"] {
  const namespace = selection.namespace ?? selection.cluster?.split("/")[0];
  return sources.flatMap(({ name: managementCluster }) => {
    const reader =
      matches({ managementCluster }, selection, "managementCluster") && diagnosis.reader(managementCluster);
    if (!reader) return [];
    if (!diagnosis.hasDiagnosed(managementCluster)) return { managementCluster, problem: "it is still being read" };
    if (troubles.diagnosis) return { managementCluster, problem: "Refloat is behind with its latest changes" };
    const { state, kinds } = reader.syncStatus;
    const isHere = (kind: KindSyncStatus) =>
      kind.namespace === undefined ||
      ((namespace ?? kind.namespace) === kind.namespace && scope.sees(managementCluster, kind.namespace));
    const isUnlisted = kinds.some((kind) => sameKind(kind, CLUSTER) && kind.state !== "listed" && isHere(kind));
    if (state === "connected" && !isUnlisted) return [];
    return { managementCluster, problem: syncStatusView(reader).problem ?? "its Clusters cannot be read" };
  });
}
