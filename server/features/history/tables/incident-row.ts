import type { IncidentFacts } from "@/lib/history/incidents/incident";
import { instant, type Tables } from "@/server/store/schema";

type Row = Tables["incidents"];
type Content = Pick<IncidentFacts, "finding" | "changes">;

/** The finding's columns repeat what lists and reports filter by, so that these need not parse the content. */
export function toIncidentRow({
  id,
  finding,
  changes,
  severity,
  stuckAt,
  acknowledgedBy,
  assignee,
}: IncidentFacts): Row {
  return {
    id,
    rule: finding.rule,
    severity,
    management_cluster: finding.managementCluster,
    object: finding.object,
    began_at: finding.sinceIsLowerBound ? null : instant(Date.parse(finding.since)),
    stuck_at: stuckAt === undefined ? null : instant(stuckAt),
    acknowledged_by: acknowledgedBy ?? null,
    assignee: assignee ?? null,
    content: JSON.stringify({ finding, changes } satisfies Content),
  };
}

export const toIncidentFacts = (row: Row): IncidentFacts => ({
  id: row.id,
  severity: row.severity,
  stuckAt: row.stuck_at ? Date.parse(row.stuck_at) : undefined,
  acknowledgedBy: row.acknowledged_by ?? undefined,
  assignee: row.assignee ?? undefined,
  ...(JSON.parse(row.content) as Content),
});
