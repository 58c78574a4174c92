// What stands in the way of resuming a cluster, and will not pass with time. The guards of `resume` and the rules that
// offer it both ask here, so that they agree.
import type { Cluster } from "@/lib/capi/model/cluster";
import { isWhole } from "./completeness";
import { isLeftoverOf } from "./leftovers";
import { readMove, type Move } from "./move";
import { namesakesOf } from "./twins";

/** This cluster compared with each of its twins, except those that are only its leftovers. */
export const comparisonsOf = (cluster: Cluster): Move[] =>
  namesakesOf(cluster)
    .twins.filter((twin) => !isLeftoverOf(twin, cluster))
    .map((twin) => readMove(cluster, twin));

export const otherSideOf = ({ source, target }: Move, side: Cluster): Cluster => (side === source ? target : source);

export const isResumable = (cluster: Cluster): boolean =>
  isWhole(cluster) &&
  comparisonsOf(cluster).every((move) => otherSideOf(move, cluster).isPausedWhole && move.safe.includes(cluster));
