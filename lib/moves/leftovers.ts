// Two paused twins need not be a move. Once one side has been resumed the move is over, and the other is a leftover,
// which falls further behind with every Machine that is replaced. Pausing the live side again does not change that.
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { textAt, timeAt } from "@/lib/kube/fields";
import { latest, minutes } from "@/lib/kube/time";
import { isWhole, objectsOfCluster } from "./completeness";

/** Controllers note a pause some seconds late, and the two API servers' clocks may differ. */
const MARGIN = minutes(1);

/** A copy arrives without a status, and controllers give it no phase while it is paused. */
export const hasRun = ({ object }: Cluster): boolean => textAt(object, "status.phase") !== undefined;

export const lastArrivalIn = (copy: Cluster): number | undefined =>
  latest(objectsOfCluster(copy).map((object) => timeAt(object, "metadata.creationTimestamp")));

function ranAfter(cluster: Cluster, twin: Cluster): boolean {
  const pause = pauseOf(cluster);
  if (!hasRun(cluster) || pause?.since === undefined) return false;
  if (hasRun(twin)) return pause.since > (pauseOf(twin)?.since ?? Infinity);
  // A move pauses its source before it copies anything. A later pause by clusterctl is the move being run again.
  return pause.manager !== "clusterctl" && pause.since > (lastArrivalIn(twin) ?? Infinity) + MARGIN;
}

/** Whether `copy` has stayed paused while `twin` ran. A twin that was resumed by mistake, without its parts, does not count. */
export const isLeftoverOf = (copy: Cluster, twin: Cluster): boolean =>
  copy.isPausedWhole && (!twin.isPausedWhole || (ranAfter(twin, copy) && isWhole(twin)));
