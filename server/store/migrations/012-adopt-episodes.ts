import type { Kysely, Migration } from "kysely";

interface EpisodeRow {
  id: string;
  finding_id: string;
  incident_id: string | null;
  management_cluster: string;
  in_memory: number;
  opened_at: string;
  closed_at: string | null;
  content: string;
}

interface StoredFinding {
  id: string;
  rule: string;
  severity: string;
  object: string;
  summary: string;
  since: string;
  sinceIsLowerBound?: boolean;
  message?: object;
  revisions?: { severity: string }[];
}

type Group = [EpisodeRow, ...EpisodeRow[]];

/** An episode does not say whether it held its cluster up. These rules did not, or mostly warned of what lay ahead. */
const NOT_STUCK = ["certificates-expiring", "addon-failed", "paused", "unreadable"];

/** The episodes of each finding, split wherever none of them was open. They must be sorted by finding and opening. */
function overlapping(episodes: readonly EpisodeRow[]): Group[] {
  const groups: Group[] = [];
  let openUntil = -Infinity;
  for (const episode of episodes) {
    const last = groups.at(-1);
    const isSameFinding = last?.[0].finding_id === episode.finding_id && last[0].in_memory === episode.in_memory;
    if (isSameFinding && Date.parse(episode.opened_at) <= openUntil) last.push(episode);
    else groups.push([episode]);
    openUntil = Math.max(
      isSameFinding ? openUntil : -Infinity,
      episode.closed_at ? Date.parse(episode.closed_at) : Infinity,
    );
  }
  return groups;
}

function incidentOf(group: Group) {
  const [{ id, management_cluster, opened_at, content }] = group;
  const findings = group.map((episode) => JSON.parse(episode.content) as StoredFinding);
  const severities = findings.flatMap((it) => [it, ...(it.revisions ?? [])]).map(({ severity }) => severity);
  const first = JSON.parse(content) as StoredFinding;
  const { rule, severity, object, summary, since, sinceIsLowerBound, message } = first;
  const finding = {
    id: first.id,
    rule,
    severity,
    managementCluster: management_cluster,
    object,
    summary,
    since,
    sinceIsLowerBound,
  };
  return {
    id,
    rule,
    severity: ["critical", "warning"].find((worst) => severities.includes(worst)) ?? "info",
    management_cluster,
    object,
    began_at: sinceIsLowerBound ? null : new Date(since).toISOString(),
    stuck_at: severity === "info" || NOT_STUCK.includes(rule) ? null : opened_at,
    content: JSON.stringify({ finding: { ...finding, evidence: message ? [message] : [] }, changes: [] }),
  };
}

/** Gives an incident to each episode from before migration 008, and drops the table of former finding ids. */
export const adoptEpisodes: Migration = {
  async up(db: Kysely<{ episodes: EpisodeRow; incidents: ReturnType<typeof incidentOf> }>) {
    const orphaned = db.selectFrom("episodes").select("finding_id").where("incident_id", "is", null);
    const episodes = await db
      .selectFrom("episodes")
      .selectAll()
      .where("finding_id", "in", orphaned)
      .orderBy("finding_id")
      .orderBy("in_memory")
      .orderBy("opened_at")
      .execute();
    for (const group of overlapping(episodes)) {
      const known = group.find(({ incident_id }) => incident_id)?.incident_id;
      if (!known) await db.insertInto("incidents").values(incidentOf(group)).execute();
      for (const { id } of group.filter(({ incident_id }) => !incident_id))
        await db
          .updateTable("episodes")
          .set({ incident_id: known ?? group[0].id })
          .where("id", "=", id)
          .execute();
    }
    await db.schema.dropTable("former_ids").execute();
  },
};
