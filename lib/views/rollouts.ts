import type { Rollout, RolloutFilter, RolloutsQuery, RolloutsResult } from "@/lib/api/rollouts";
import type { RolloutsView } from "@/lib/api/views";
import { page } from "./paging";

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
  // Rollouts end, so a page that was there a moment ago may now lie past the end.
  const { limit } = request;
  const offset = Math.min(request.offset, Math.max(0, Math.ceil(rows.length / limit) - 1) * limit);
  return { rollouts: rows.slice(offset, offset + limit), offset, total: rows.length, clusters, states };
}
