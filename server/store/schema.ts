// Columns are text or integers, which SQLite and PostgreSQL treat alike. A time is an `instant`.
import type { Kysely } from "kysely";
import type { Availability } from "@/lib/api/status";
import type { ActionOutcome, ActionResult, Ending, Severity, StateAfter, TimelineType } from "@/lib/api/vocabulary";

export interface PlaceColumns {
  management_cluster: string;
  in_memory: number;
  namespace: string;
  cluster_name: string;
}

export interface Tables {
  plans: { id: string; actor: string; expires_at: string; used_at: string | null; content: string };
  locks: { name: string; holder: string; actor: string; expires_at: string };
  actions: {
    id: string;
    at: string;
    actor: string;
    reason: string;
    remedy: string;
    management_cluster: string;
    object: string;
    /** The namespace that decides who may see the record. */
    home: string;
    cluster: string | null;
    in_memory: number;
    result: ActionResult;
    detail: string;
    /** JSON: guards, acknowledgements and steps. */
    content: string;
    /** Lower-cased here, because the databases disagree on how to. */
    search_text: string;
    /** While running: when its process must next have shown that it is alive. */
    alive_until: string | null;
    outcome: ActionOutcome | null;
    outcome_at: string | null;
    finding_ids: string | null;
    follow_until: string | null;
  };
  observations: PlaceColumns & {
    id: string;
    at: string;
    type: TimelineType;
    content: string;
    /** Rows with the same key and group count towards one cap. */
    cap_key: string | null;
    cap_group: string;
    /** 1 if it is about a provider, which belongs to no tenant, whatever its namespace. */
    of_provider: number;
  };
  episodes: PlaceColumns & {
    id: string;
    finding_id: string;
    opened_at: string;
    closed_at: string | null;
    ending: Ending | null;
    content: string;
    incident_id: string;
    /** Null in a row from before migration 008. */
    labels: string | null;
    state_after: StateAfter | null;
    /** Null until it is indexed. */
    place_id: number | null;
  };
  places: { id: number; digest: string; content: string };
  incidents: {
    id: string;
    rule: string;
    /** The worst so far. */
    severity: Severity;
    management_cluster: string;
    object: string;
    /** Null if nothing records the fault's start. */
    began_at: string | null;
    /** Null while it holds no cluster up. */
    stuck_at: string | null;
    acknowledged_by: string | null;
    assignee: string | null;
    content: string;
    /** This and the columns below are derived from its episodes. */
    finding_id: string | null;
    opened_at: string | null;
    closed_at: string | null;
    /** The place or roster of the incident's only row of episodes. Null if it has several. */
    place_id: number | null;
    /** How the incident's only row of episodes ended. Null if it has several, or if an earlier release closed it. */
    ending: Ending | null;
  };
  /** Counts the closed incidents that have a `place_id`. Triggers keep it current. */
  incident_counts: { rule: string; place_id: number; severity: Severity; total: number };
  /** Counts the changes among the observations, by their day in UTC. Triggers keep it current. */
  change_counts: PlaceColumns & { day: string; of_provider: number; total: number };
  incident_updates: { id: string; incident_id: string; at: string; content: string };
  watch_spans: { id: string; management_cluster: string; in_memory: number; started_at: string; ended_at: string };
  maintenance_windows: { id: string; content: string };
  upgrades: PlaceColumns & { id: string; ended_at: string | null; saved_at: string; content: string };
  sessions: { id: string; expires_at: string; refresh_at: string; content: string };
  tokens: {
    id: string;
    digest: string;
    owner: string;
    name: string;
    expires_at: string;
    last_used_at: string | null;
    owner_groups: string;
    owner_seen_at: string | null;
    content: string;
  };
  sign_ins: { id: string; expires_at: string; content: string };
  status_spans: {
    id: string;
    component: string;
    state: Availability | "partly-seen" | "removed";
    started_at: string;
    ended_at: string;
  };
  status_troubles: { component: string; content: string };
  replies: {
    /** A hash of the caller's name and their key. */
    id: string;
    /** A hash of the route and the body. */
    request: string;
    expires_at: string;
    /** The answer, encrypted with the key. Null until there is one. */
    sealed: string | null;
  };
  alerts: { receiver: string; finding_id: string; content: string };
  clocks: { unit: string; management_cluster: string; content: string };
  watches: { management_cluster: string; watched_at: string };
  silences: Omit<PlaceColumns, "cluster_name"> & { id: string; finding_id: string; content: string };
}

export type Database = Kysely<Tables>;

/** Of one length, so that text order is time order. */
export const instant = (time: number): string => new Date(time).toISOString();
