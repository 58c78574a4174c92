import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterSummary } from "@/lib/api/clusters";
import { checkFilter, checkResult, type CheckFilter, type CheckResult, type Finding } from "@/lib/api/findings";
import { count, listNames } from "@/lib/api/words";
import { homeOf, SHARED } from "@/lib/capi/names";
import { groupById } from "@/lib/kube/group-by";
import { clustersHeldUp } from "@/lib/lists/labels";
import { matches } from "@/lib/lists/paging";
import { countMatches } from "@/lib/rules/custom/match";
import { isWorseThan, markSilenced } from "@/lib/silences/silences";
import { countStates } from "@/server/features/clusters/list";
import { clustersToRead, withWorkloads } from "@/server/features/findings/workload";
import { withIncident } from "@/server/features/history/scope";
import { defineQuery, select, unreadIn, type FleetState } from "@/server/features/query";
import { syncStatusView } from "@/server/fleet/sync-view";

function concernsSelection({ diagnosis }: FleetState, filter: CheckFilter, selected: readonly ClusterSummary[]) {
  const keys = new Set(selected.map(clusterKey));
  const homes = new Set(selected.map(({ managementCluster }) => managementCluster));
  return (finding: Finding): boolean => {
    const { clusters, managementCluster, object, severity } = finding;
    if (clusters.length > 0) return clustersHeldUp(diagnosis, finding).some((id) => keys.has(clusterKey(id)));
    // A provider's fault names no cluster where Refloat cannot tell which ones depend on it.
    if (homeOf(object) === SHARED && severity !== "info") return homes.has(managementCluster);
    const place = { managementCluster, namespace: homeOf(object) };
    return (
      filter.cluster === undefined && !filter.labelSelector && matches(place, filter, "managementCluster", "namespace")
    );
  };
}

function findingsFor(fleet: FleetState, { failOn: _, ...selection }: CheckFilter) {
  const isFiltered = Object.values(selection).some((value) => value !== undefined);
  const selected = select(fleet, selection);
  const isSelected = isFiltered ? concernsSelection(fleet, selection, selected) : () => true;
  const open = markSilenced(fleet.diagnosis.findings(), fleet.silences).filter(isSelected);
  return { isFiltered, selected, open, pending: fleet.diagnosis.pending().filter(isSelected) };
}

function unknownAmong(clusters: readonly ClusterSummary[]): CheckResult["unread"] {
  const unknown = clusters.filter(({ state }) => state === "unknown");
  return [...groupById(unknown, ({ managementCluster }) => managementCluster)].map(([managementCluster, own]) => {
    const names = listNames(own.map(({ namespace, name }) => `${namespace}/${name}`));
    return { managementCluster, problem: `${count(own.length, "cluster is", "clusters are")} unknown: ${names}` };
  });
}

/** Null while a management cluster is still being read for the first time. */
export const check = defineQuery({
  input: checkFilter.shape,
  // Of a management cluster, a tenant gets nothing but its sync status, which the fleet's view shows to them too.
  scope: "prefiltered",
  prepare: (fleet, filter) => fleet.inspections.whenFresh(clustersToRead(fleet, findingsFor(fleet, filter).open)),
  compute(fleet, filter): CheckResult | null {
    const { diagnosis, scope } = fleet;
    const { failOn, ...selection } = filter;
    const profiles = fleet.sources.filter(({ name }) =>
      matches({ managementCluster: name }, filter, "managementCluster"),
    );
    if (profiles.some(({ name }) => !diagnosis.hasDiagnosed(name))) return null;
    const { isFiltered, selected, open, pending } = findingsFor(fleet, filter);
    const findings = withWorkloads(fleet, open).map(withIncident(fleet));

    const unread = [...unreadIn(fleet, selection), ...unknownAmong(selected)];
    // A scope is a filter too: a token that has lost its namespace must not turn its pipeline green.
    const matchesNothing = selected.length === 0 && (isFiltered || !scope.seesEverything);
    const fails = (finding: Finding) => !finding.silence && !isWorseThan({ severity: failOn ?? "warning" }, finding);
    return {
      passed: !findings.some(fails) && unread.length === 0 && !matchesNothing,
      matchesNothing,
      findings,
      pending,
      states: countStates(selected),
      sources: profiles.flatMap((profile) => {
        const reader = diagnosis.reader(profile.name);
        if (!reader) return [];
        const { clockSkewSeconds, syncStatus, problem, notChecked } = syncStatusView(reader);
        const clusters = selected.filter(({ managementCluster }) => managementCluster === profile.name).length;
        return {
          ...profile,
          clockSkewSeconds,
          syncStatus,
          problem,
          notChecked: [],
          clusters,
          ...(scope.seesAllOf(profile.name) && {
            notChecked,
            skippedFiles: [...(fleet.skippedFilesOf(profile.name) ?? [])],
            customRules: fleet.customRules.map((rule) => countMatches(rule, reader)),
          }),
        };
      }),
      unread,
    };
  },
  route: {
    path: "/api/v1/check",
    operationId: "check",
    summary: "What refloat check prints: the findings of some clusters, and whether they pass",
    result: checkResult,
    notReady: "A management cluster is still being read.",
  },
});
