// What the database knows about the findings and rollouts of the moment. A server keeps it in memory.
import type { Change } from "@/lib/api/changes";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";

export interface IncidentMark extends NonNullable<Finding["incident"]> {
  changes: Change[];
}

export interface HistoryMarks {
  /** Of open incidents, by the id of their finding. */
  incidents: ReadonlyMap<string, IncidentMark>;
  /** By `rolloutKey`. */
  rolloutChanges: ReadonlyMap<string, Change[]>;
}

export const NO_MARKS: HistoryMarks = { incidents: new Map(), rolloutChanges: new Map() };

/** The same for as long as one rollout lasts. */
export const rolloutKey = ({ managementCluster, object, startedAt, to }: Rollout): string =>
  [managementCluster, object, startedAt, to].join(" ");
