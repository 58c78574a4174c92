import { clusterIdOf } from "@/lib/api/cluster-id";
import type { IncidentFilter } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import type { EpisodeRow } from "@/lib/history/incidents/incident";
import { memoize } from "@/lib/kube/memoize";
import { instant } from "@/server/store/schema";
import { Table } from "@/server/store/table";

const PAGE = 5000;
const MOST_ROWS = 200_000;

export const tooMuchHistory = (most: number, what: string): Error =>
  refusal(422, "Too much history", `More than ${most} ${what} are on record for this time. Ask for a shorter one.`);

const parseLabels = memoize((json: string) => JSON.parse(json) as Record<string, string>);

/** Finds incidents by their episodes. Labels and scopes are left to the caller, because SQL cannot match those. */
export class EpisodeSearch extends Table {
  /** Every episode of each incident that has one which matches. Read in pages, so that other work can run between. */
  async find(filter: IncidentFilter): Promise<EpisodeRow[]> {
    const query = this.db
      .selectFrom("episodes as episode")
      .innerJoin("incidents as incident", "incident.id", "episode.incident_id")
      .select(["episode.id", "episode.management_cluster", "namespace", "cluster_name", "in_memory", "labels"])
      .select(["opened_at", "closed_at", "ending", "state_after", "incident.id as incident_id", "rule", "severity"])
      .select(["incident.management_cluster as cause_in", "object", "began_at", "stuck_at", "acknowledged_by"])
      .where("incident.id", "in", this.matching(filter))
      .orderBy("episode.id")
      .limit(PAGE);
    const rows: Awaited<ReturnType<typeof query.execute>> = [];
    for (;;) {
      if (rows.length > MOST_ROWS) throw tooMuchHistory(MOST_ROWS, "episodes");
      const page = await query.where("episode.id", ">", rows.at(-1)?.id ?? "").execute();
      rows.push(...page);
      if (page.length < PAGE) break;
    }

    return rows.filter(this.keys.hasRow).map(({ closed_at, ending, ...row }) => ({
      id: row.id,
      incidentId: row.incident_id,
      managementCluster: row.management_cluster,
      namespace: row.namespace,
      name: row.cluster_name,
      labels: row.labels ? parseLabels(row.labels) : undefined,
      openedAt: Date.parse(row.opened_at),
      closed:
        closed_at && ending
          ? { at: Date.parse(closed_at), ending, stateAfter: row.state_after ?? undefined }
          : undefined,
      rule: row.rule,
      severity: row.severity,
      cause: { managementCluster: row.cause_in, object: row.object },
      beganAt: row.began_at ? Date.parse(row.began_at) : undefined,
      stuckAt: row.stuck_at ? Date.parse(row.stuck_at) : undefined,
      isAcknowledged: row.acknowledged_by !== null,
    }));
  }

  private matching({ since, until, state, managementCluster, namespace, cluster, findingId }: IncidentFilter) {
    let query = this.db.selectFrom("episodes").select("incident_id");
    const named = cluster === undefined ? undefined : clusterIdOf("", cluster);
    for (const [column, value] of [
      ["management_cluster", managementCluster],
      ["namespace", namespace],
      ["namespace", named?.namespace],
      ["cluster_name", named?.name],
      ["finding_id", findingId],
    ] as const) {
      if (value !== undefined) query = query.where(column, "=", value);
    }
    if (state && state !== "closed") query = query.where("closed_at", "is", null);
    if (until) query = query.where("opened_at", "<=", instant(Date.parse(until)));
    if (!since) return query;
    return query.where((where) => where("closed_at", "is", null).or("closed_at", ">=", instant(Date.parse(since))));
  }
}
