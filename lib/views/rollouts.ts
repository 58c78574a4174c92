import type { Rollout, RolloutFilter, RolloutsQuery, RolloutsResult } from "@/lib/api/rollouts";
import type { RolloutsView } from "@/lib/api/views";
import { page, slice } from "./paging";

const isInPlace = (rollout: Rollout, { managementCluster, namespace, cluster }: RolloutFilter): boolean =>
  (managementCluster ?? rollout.managementCluster) === rollout.managementCluster &&
  (namespace ?? rollout.namespace) === rollout.namespace &&
  (cluster === undefined || cluster === `${rollout.namespace}/${rollout.cluster}`);

const isInState = (rollout: Rollout, { state }: RolloutFilter): boolean => (state ?? rollout.state) === rollout.state;

export function queryRollouts(rollouts: readonly Rollout[], query: RolloutsQuery): RolloutsResult {
  const matching = rollouts.filter((rollout) => isInPlace(rollout, query) && isInState(rollout, query));
  const { rows, ...rest } = page(matching, query);
  return { rollouts: rows, ...rest };
}

export function rolloutsView(
  rollouts: readonly Rollout[],
  request: RolloutFilter & { offset: number; limit: number },
): RolloutsView {
  const here = rollouts.filter((rollout) => isInPlace(rollout, request));
  const states = { stalled: 0, unknown: 0, paused: 0, moving: 0, waiting: 0 };
  for (const { state } of here) states[state]++;
  const rows = here.filter((rollout) => isInState(rollout, request));
  const clusters = new Set(rows.map((row) => `${row.managementCluster}/${row.namespace}/${row.cluster}`)).size;
  const { rows: shown, offset, total } = slice(rows, request);
  return { rollouts: shown, offset, total, clusters, states };
}
