// What stands in the way of resuming a cluster, and will not pass with time. The guards of `resume` and the rules that
// offer it both ask here, so that they agree.
import type { Cluster } from "@/lib/capi/model/cluster";
import { isWhole } from "./completeness";
import { isLeftoverOf } from "./leftovers";
import { readMove, type Move } from "./move";
import { IF_UNREADABLE, namesakesOf, othersOf } from "./twins";

/** This cluster compared with each of its twins, except those that are only its leftovers. */
export const comparisonsOf = (cluster: Cluster): Move[] =>
  namesakesOf(cluster)
    .twins.filter((twin) => !isLeftoverOf(twin, cluster))
    .map((twin) => readMove(cluster, twin));

export const otherSideOf = ({ source, target }: Move, side: Cluster): Cluster => (side === source ? target : source);

/** Advice for a cluster that may well be the one to resume, while something outside it must be repaired first. */
export function whyNotYet(cluster: Cluster): string | undefined {
  return othersOf(cluster.reader, cluster.namespace).unreadable.length > 0
    ? `Do not resume it yet. A management cluster that might run a copy cannot be read. ${IF_UNREADABLE}.`
    : undefined;
}

export const isResumable = (cluster: Cluster): boolean =>
  isWhole(cluster) &&
  !whyNotYet(cluster) &&
  comparisonsOf(cluster).every((move) => otherSideOf(move, cluster).isPausedWhole && move.safe.includes(cluster));
