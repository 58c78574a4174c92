import { pageInput } from "@/lib/api/paging";
import { rolloutFilter, rolloutsResult } from "@/lib/api/rollouts";
import { clustersMatcher } from "@/lib/views/labels";
import { matches, page } from "@/lib/views/paging";
import { withChanges } from "./history-marks";
import { defineQuery } from "./query";

export const rollouts = defineQuery({
  input: rolloutFilter.shape,
  viewInput: pageInput(100),
  scope: "prefiltered",
  compute(fleet, input) {
    const { diagnosis } = fleet;
    const isSelected = clustersMatcher(diagnosis, input.labelSelector);
    const inAnyState = diagnosis
      .rollouts()
      .filter((rollout) => matches(rollout, input, "managementCluster", "namespace"))
      .filter(({ managementCluster, namespace, cluster: name }) => isSelected([{ managementCluster, namespace, name }]))
      .filter(({ namespace, cluster }) => input.cluster === undefined || input.cluster === `${namespace}/${cluster}`);
    const states = { stalled: 0, unknown: 0, paused: 0, moving: 0, waiting: 0 };
    for (const { state } of inAnyState) states[state]++;
    const matching = inAnyState.filter((rollout) => matches(rollout, input, "state"));
    const clusters = new Set(matching.map((row) => `${row.managementCluster}/${row.namespace}/${row.cluster}`)).size;
    const { rows, ...position } = page(matching, input);
    return { rollouts: rows.map(withChanges(fleet)), ...position, clusters, states };
  },
  route: {
    path: "/api/v1/rollouts",
    operationId: "listRollouts",
    summary: "Upgrades and other rollouts, stalled ones first",
    result: rolloutsResult,
    notReady: "None found so far, but a management cluster is still being read.",
  },
});
