import { setImmediate as otherWork } from "node:timers/promises";
import type { ClusterId } from "@/lib/api/clusters";
import type { ActionContext } from "@/server/actions/context";
import type { Fleet } from "@/server/fleet/fleet";
import type { Place } from "@/server/store/history-place";

export interface HistoryContext extends Pick<ActionContext, "fleet" | "store" | "log"> {
  /** In milliseconds. */
  retention: number;
}

/** How many rows one statement takes. SQLite writes on the event loop, which other work needs too. */
export const BATCH = 500;

export async function inBatches<Item>(items: readonly Item[], work: (batch: Item[]) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH) {
    await work(items.slice(start, start + BATCH));
    await otherWork();
  }
}

export const placeOf = (fleet: Fleet, { managementCluster, namespace, name }: ClusterId): Place => ({
  ...{ managementCluster, namespace, name },
  inMemory: fleet.isInMemory(managementCluster) === true,
});

/** A dump's clock stands still. */
export const timeOn = ({ sources }: Fleet, managementCluster: string, now: number): number =>
  sources.find(({ name }) => name === managementCluster)?.clock?.now ?? now;
