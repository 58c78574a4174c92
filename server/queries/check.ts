import { checkFilter, checkResult, type CheckFilter, type CheckResult } from "@/lib/api/check";
import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { count, listNames } from "@/lib/api/words";
import { groupById } from "@/lib/diagnosis/finding";
import { parseDisplayName } from "@/lib/kube/identity";
import { countStates } from "@/lib/views/clusters";
import { clustersHeldUp } from "@/lib/views/labels";
import { syncStatusView } from "@/lib/views/management-cluster";
import { matches } from "@/lib/views/paging";
import { isWorseThan, markSilenced } from "@/lib/views/silences";
import { withIncident } from "./history-marks";
import { defineQuery, type FleetState } from "./query";
import { select, unreadIn } from "./selection";

const keyOf = ({ managementCluster, namespace, name }: ClusterId) => `${managementCluster}/${namespace}/${name}`;

/** Those that concern a selected cluster. One that concerns no cluster has only its place to be selected by. */
function findingMatcher({ diagnosis }: FleetState, filter: CheckFilter, selected: readonly ClusterSummary[]) {
  const keys = new Set(selected.map(keyOf));
  return (finding: Finding): boolean => {
    if (finding.clusters.length > 0) return clustersHeldUp(diagnosis, finding).some((id) => keys.has(keyOf(id)));
    const place = { ...finding, namespace: parseDisplayName(finding.object)?.namespace };
    return (
      filter.cluster === undefined && !filter.labelSelector && matches(place, filter, "managementCluster", "namespace")
    );
  };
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
  // It reads nothing of a management cluster but its sync status, which the fleet's view shows to tenants too.
  scope: "prefiltered",
  compute(fleet, filter): CheckResult | null {
    const { diagnosis, silences, scope } = fleet;
    const { failOn, ...selection } = filter;
    const profiles = fleet.sources.filter(({ name }) =>
      matches({ managementCluster: name }, filter, "managementCluster"),
    );
    if (profiles.some(({ name }) => !diagnosis.hasDiagnosed(name))) return null;
    const isFiltered = Object.values(selection).some((value) => value !== undefined);
    const selected = select(fleet, selection);
    const isSelected = isFiltered ? findingMatcher(fleet, filter, selected) : () => true;
    const findings = markSilenced(diagnosis.findings(), silences).filter(isSelected).map(withIncident(fleet));

    const unread = [...unreadIn(fleet, selection), ...unknownAmong(selected)];
    // People paste a few objects to have them explained. Such a dump fails for what it omits only when used as a gate.
    const isExcused = ({ managementCluster }: CheckResult["unread"][number]) =>
      !isFiltered && !failOn && profiles.some(({ name, mode }) => name === managementCluster && mode === "dump");
    const fails = (finding: Finding) => !finding.silence && !isWorseThan({ severity: failOn ?? "warning" }, finding);
    return {
      passed: !findings.some(fails) && unread.every(isExcused) && (!isFiltered || selected.length > 0),
      findings,
      pending: diagnosis.pending().filter(isSelected),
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
          notChecked: scope.seesAllOf(profile.name) ? notChecked : [],
          clusters,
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
