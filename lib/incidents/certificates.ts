import type { ClusterId } from "@/lib/api/clusters";
import type { Report } from "@/lib/api/report";
import { days, timestamp } from "@/lib/kube/time";

const BOUNDS_IN_DAYS = [0, 7, 30, 90, 180, Infinity];
const SOONEST = 5;

export interface Expiry extends ClusterId {
  /** Absent if the cluster reports none, or cannot be read. */
  expiresAt?: number;
  /** By its management cluster's clock. */
  now: number;
}

export function certificatesByExpiry(clusters: readonly Expiry[]): Report["certificates"] {
  const known = clusters
    .flatMap(({ expiresAt, now, ...id }) => (expiresAt === undefined ? [] : { id, expiresAt, left: expiresAt - now }))
    .sort((a, b) => a.left - b.left);
  const bounds = known.map(({ left }) => BOUNDS_IN_DAYS.find((bound) => left <= days(bound)));
  return {
    buckets: BOUNDS_IN_DAYS.map((bound) => ({
      withinDays: bound === Infinity ? undefined : bound,
      clusters: bounds.filter((it) => it === bound).length,
    })),
    unknown: clusters.length - known.length,
    soonest: known.slice(0, SOONEST).map(({ id, expiresAt }) => ({ ...id, expiresAt: timestamp(expiresAt) })),
  };
}
