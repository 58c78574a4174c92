import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import type { ClusterId } from "@/lib/api/clusters";
import { clusterKey, onlyClusterId } from "@/lib/api/cluster-id";
import { episodeKey, type Episode } from "@/lib/history/episode";
import type { IncidentFacts, IncidentOpening } from "@/lib/history/incidents/incident";
import { withLastSummary, type Wording } from "@/lib/history/revisions";
import { groupById } from "@/lib/kube/group-by";
import { earliest, hours } from "@/lib/kube/time";
import { instant, type Database, type Tables } from "@/server/store/schema";
import { inBatches, listOf, Table, unindexed, type SourceKeys } from "@/server/store/table";
import { EpisodeRows, MANY, rowIdOf, toEpisode, type StoredEpisode } from "./episode-rows";
import { changeIncidents, IncidentIndex } from "./incident-index";
import { Places } from "./places";

type Row = Tables["incidents"];
type Content = Pick<IncidentFacts, "finding" | "changes">;

/** The finding's columns repeat what lists and reports filter by, so that these need not parse the content. */
function toIncidentRow({ id, finding, changes, severity, stuckAt, acknowledgedBy, assignee }: IncidentFacts) {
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

export interface Closing extends NonNullable<Episode["closed"]> {
  episode: StoredEpisode;
  /** The finding's wording when it could last be read. */
  lastSeen?: Wording;
}

/** A finding that a replica has begun to see. */
export interface Opening {
  episode: Episode;
  /** Stored unless the finding has an open incident already. */
  incident: IncidentOpening;
  /** An episode that closed after this may be the same fault, which the replica sees late. */
  lateSince: number;
}

/** Whoever had taken a finding's last incident has the next one too, if that opens within this time. */
const OWNER_STAYS = hours(1);

const findingIdsOf = (openings: readonly Opening[]) => [...new Set(openings.map(({ episode }) => episode.finding.id))];

const lateSinceOf = (openings: readonly Opening[]) => earliest(openings.map(({ lateSince }) => lateSince)) ?? 0;

/** By the id of the finding. */
async function lastOwnersOf(db: Database, keys: SourceKeys, openings: readonly Opening[]) {
  const since = lateSinceOf(openings) - OWNER_STAYS;
  const rows = await db
    .selectFrom("episodes")
    .innerJoin("incidents", "incidents.id", "episodes.incident_id")
    .select(["episodes.finding_id", "episodes.management_cluster", "in_memory", "assignee"])
    .where("episodes.finding_id", "in", findingIdsOf(openings))
    .where("episodes.closed_at", ">", instant(since))
    .orderBy("episodes.closed_at")
    .execute();
  return new Map(rows.filter(keys.hasRow).map((row) => [row.finding_id, row.assignee ?? undefined]));
}

/** The history of findings. A finding has one open episode in a cluster, whichever replica writes first. */
export class Episodes extends Table {
  stillOpen(): Promise<StoredEpisode[]> {
    return this.rows().unpack(this.db.selectFrom("episodes").selectAll().where("closed_at", "is", null));
  }

  ofIncidents(ids: readonly string[]): Promise<StoredEpisode[]> {
    return this.rows().unpack(this.db.selectFrom("episodes").selectAll().where("incident_id", "in", ids));
  }

  /** The oldest first. */
  ofRule(rule: string): Promise<StoredEpisode[]> {
    const incidents = this.db.selectFrom("incidents").select("id").where("rule", "=", rule);
    const query = this.db.selectFrom("episodes").selectAll().where("incident_id", "in", incidents);
    return this.rows().unpack(query.orderBy("opened_at"));
  }

  /**
   * Returns an episode for each opening: the earliest stored one that is not among those that the caller has seen end,
   * or else a new one. So a replica that sees a fault only after another has seen it clear does not record it again.
   */
  async open(openings: readonly Opening[], ended: { has(id: string): boolean }): Promise<StoredEpisode[]> {
    if (openings.length === 0) return [];
    const since = instant(lateSinceOf(openings));
    return changeIncidents(this.db, async (transaction) => {
      const rows = transaction
        .selectFrom("episodes")
        .selectAll()
        .where("finding_id", "in", findingIdsOf(openings))
        .where((where) => where("closed_at", "is", null).or("closed_at", ">", since))
        .orderBy("closed_at", (order) => order.asc().nullsLast());
      const found = await this.rows(transaction).unpack(rows);
      const recent = groupById(found, episodeKey);
      const incidentIds = new Map(found.filter(({ closed }) => !closed).map((it) => [it.finding.id, it.incidentId]));
      const owners = await lastOwnersOf(transaction, this.keys, openings);
      const incidents: IncidentFacts[] = [];
      const [known, fresh]: [StoredEpisode[], StoredEpisode[]] = [[], []];
      for (const { episode, incident, lateSince } of openings) {
        const isSame = ({ id, closed }: StoredEpisode) => !closed || (closed.at > lateSince && !ended.has(id));
        const stored = recent.get(episodeKey(episode))?.find(isSame);
        if (stored) {
          known.push(stored);
          continue;
        }
        const id = randomUUID();
        const incidentId = incidentIds.get(episode.finding.id) ?? id;
        if (incidentId === id) {
          incidentIds.set(episode.finding.id, id);
          const owner = owners.get(episode.finding.id);
          incidents.push({ ...incident, id, assignee: owner, acknowledgedBy: owner });
        }
        fresh.push({ ...episode, id, incidentId });
      }
      if (incidents.length > 0)
        await transaction.insertInto("incidents").values(incidents.map(toIncidentRow)).execute();
      const added = await this.rows(transaction).insert(fresh);
      await new IncidentIndex(transaction, this.keys).update(added.map(({ incidentId }) => incidentId));
      return [...known, ...added];
    });
  }

  /**
   * Changes what an open episode keeps of its finding, and returns what is then stored. Episodes that share a row change
   * together. Of several replicas that see one change, the first stores it, and the others find it there.
   */
  update(
    { id }: StoredEpisode,
    change: (stored: Episode["finding"]) => Episode["finding"],
  ): Promise<Episode["finding"] | undefined> {
    return changeIncidents(this.db, async (transaction) => {
      const [row] = await this.rows(transaction).stillOpen([rowIdOf(id)]);
      if (!row) return undefined;
      const stored = toEpisode(row).finding;
      const changed = change(stored);
      const content = JSON.stringify(changed);
      if (changed !== stored)
        await transaction.updateTable("episodes").set({ content }).where("id", "=", row.id).execute();
      return changed;
    });
  }

  /** By id, so that a replica which is late cannot close the finding's next episode. */
  async close(closings: readonly Closing[]): Promise<void> {
    const byRow = groupById(closings, ({ episode }) => rowIdOf(episode.id));
    await inBatches([...byRow.keys()], (ids) =>
      changeIncidents(this.db, async (transaction) => {
        const rows = await this.rows(transaction).stillOpen(ids);
        for (const row of rows) {
          const { finding } = toEpisode(row);
          const alike = groupById(
            byRow.get(row.id) ?? [],
            ({ at, ending, stateAfter }) => `${at} ${ending} ${stateAfter}`,
          );
          const ends = [...alike.values()].map(([{ episode, lastSeen, ...closed }, ...others]) => ({
            clusters: new Set([episode, ...others.map((it) => it.episode)].map(clusterKey)),
            finding: lastSeen ? withLastSummary(finding, lastSeen) : finding,
            closed,
          }));
          await this.rows(transaction).close(row, ends);
        }
        await new IncidentIndex(transaction, this.keys).update(rows.map(({ incident_id }) => incident_id));
      }),
    );
  }

  /** The open episodes come first, then those that closed last, back to `since`. */
  async newest(cluster: ClusterId, upTo: number, limit: number, since = 0): Promise<Episode[]> {
    const newestOf = (id: ClusterId) =>
      this.db
        .selectFrom("episodes")
        .selectAll()
        .where((where) => where.and(this.keys.placeOf(id)))
        .where("opened_at", "<=", instant(upTo))
        .where(sql<boolean>`coalesce(closed_at >= ${instant(since)}, true)`)
        .orderBy("closed_at", (order) => order.desc().nullsFirst())
        .limit(limit);
    const rosters = await new Places(this.db, this.keys).rostersWith(cluster);
    const shared = newestOf({ ...cluster, ...MANY }).where(unindexed("place_id", "integer"), "in", listOf(rosters));
    const { rows } = await sql<Tables["episodes"]>`
      select * from (select * from ${newestOf(cluster)} as own union all select * from ${shared} as shared) as found
      order by closed_at desc nulls first limit ${limit}`.execute(this.db);
    return rows.map((row) => ({ ...toEpisode(row), ...onlyClusterId(cluster) }));
  }

  private rows(db = this.db): EpisodeRows {
    return new EpisodeRows(db, this.keys);
  }
}
