import type { ClusterId } from "@/lib/api/clusters";
import type { ActionContext } from "@/server/actions/context";
import type { Fleet } from "@/server/fleet/fleet";
import type { HistoryPlace } from "@/server/store/history-place";

export interface HistoryContext extends Pick<ActionContext, "fleet" | "store" | "log"> {
  /** In milliseconds. */
  retention: number;
}

export const placeOf = (fleet: Fleet, { managementCluster, namespace, name }: ClusterId): HistoryPlace => ({
  managementCluster,
  namespace,
  name,
  inMemory: fleet.isInMemory(managementCluster) === true,
});
