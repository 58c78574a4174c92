import type { Incident } from "@/lib/api/incidents";
import type { Episode } from "@/lib/history/episode";
import type { IncidentFacts } from "./incident";

/** One cluster's share of an incident, with just what lists and reports go by. */
export interface EpisodeRow extends Omit<Episode, "finding">, Pick<IncidentFacts, "severity" | "stuckAt"> {
  id: string;
  incidentId: string;
  rule: string;
  cause: Pick<Incident["finding"], "managementCluster" | "object">;
  /** Absent if nothing records the fault's start. */
  beganAt?: number;
  isAcknowledged: boolean;
}
