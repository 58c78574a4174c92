import { randomUUID } from "node:crypto";
import type { ClusterId } from "@/lib/api/clusters";
import { episodeKey, type Episode } from "@/lib/history/episode";
import type { IncidentFacts, IncidentOpening } from "@/lib/history/incidents/incident";
import { groupById } from "@/lib/kube/group-by";
import { hours } from "@/lib/kube/time";
import { instant, type Database, type Tables } from "@/server/store/schema";
import { Table, type SourceKeys } from "@/server/store/table";
import { changeIncidents, reindex } from "./incident-index";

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

export type StoredEpisode = Episode & { id: string; incidentId: string };

export interface Closing extends NonNullable<Episode["closed"]> {
  episode: StoredEpisode;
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

export function toEpisode(row: Tables["episodes"]): StoredEpisode {
  const { management_cluster: managementCluster, namespace, cluster_name: name, closed_at, ending } = row;
  return {
    id: row.id,
    incidentId: row.incident_id,
    labels: row.labels ? (JSON.parse(row.labels) as Episode["labels"]) : undefined,
    managementCluster,
    namespace,
    name,
    finding: JSON.parse(row.content) as Episode["finding"],
    openedAt: Date.parse(row.opened_at),
    closed:
      closed_at && ending ? { at: Date.parse(closed_at), ending, stateAfter: row.state_after ?? undefined } : undefined,
  };
}

const toRow = (keys: SourceKeys, episode: StoredEpisode) => ({
  ...keys.placeOf(episode),
  id: episode.id,
  finding_id: episode.finding.id,
  incident_id: episode.incidentId,
  labels: episode.labels ? JSON.stringify(episode.labels) : null,
  content: JSON.stringify(episode.finding),
  opened_at: instant(episode.openedAt),
});

/** By the id of the finding. */
async function lastOwnersOf(db: Database, keys: SourceKeys, openings: readonly Opening[]) {
  const since = Math.min(...openings.map(({ lateSince }) => lateSince)) - OWNER_STAYS;
  const rows = await db
    .selectFrom("episodes")
    .innerJoin("incidents", "incidents.id", "episodes.incident_id")
    .select(["episodes.finding_id", "episodes.management_cluster", "in_memory", "assignee"])
    .where(
      "episodes.finding_id",
      "in",
      openings.map(({ episode }) => episode.finding.id),
    )
    .where("episodes.closed_at", ">", instant(since))
    .orderBy("episodes.closed_at")
    .execute();
  return new Map(rows.filter(keys.hasRow).map((row) => [row.finding_id, row.assignee ?? undefined]));
}

/** The history of findings. An index allows one open episode for a finding and a cluster, whoever writes first. */
export class Episodes extends Table {
  async stillOpen(): Promise<StoredEpisode[]> {
    const rows = await this.db.selectFrom("episodes").selectAll().where("closed_at", "is", null).execute();
    return rows.filter(this.keys.hasRow).map(toEpisode);
  }

  /**
   * Returns the episode of each opening: the earliest stored one that is not among those that the caller has seen end,
   * or else a new one. So a replica that sees a fault only after another has seen it clear does not record it again.
   */
  async open(openings: readonly Opening[], ended: { has(id: string): boolean }): Promise<StoredEpisode[]> {
    if (openings.length === 0) return [];
    const findingIds = openings.map(({ episode }) => episode.finding.id);
    const since = instant(Math.min(...openings.map(({ lateSince }) => lateSince)));
    return changeIncidents(this.db, async (transaction) => {
      const rows = await transaction
        .selectFrom("episodes")
        .selectAll()
        .where("finding_id", "in", findingIds)
        .where((where) => where("closed_at", "is", null).or("closed_at", ">", since))
        .orderBy("closed_at", (order) => order.asc().nullsLast())
        .execute();
      const found = rows.filter(this.keys.hasRow).map(toEpisode);
      const recent = groupById(found, episodeKey);
      const incidentIds = new Map(found.filter(({ closed }) => !closed).map((it) => [it.finding.id, it.incidentId]));
      const owners = await lastOwnersOf(transaction, this.keys, openings);
      const incidents: IncidentFacts[] = [];
      const added: StoredEpisode[] = [];
      const episodes = openings.map(({ episode, incident, lateSince }) => {
        const isSame = ({ id, closed }: StoredEpisode) => !closed || (closed.at > lateSince && !ended.has(id));
        const stored = recent.get(episodeKey(episode))?.find(isSame);
        if (stored) return stored;
        const id = randomUUID();
        const incidentId = incidentIds.get(episode.finding.id) ?? id;
        if (incidentId === id) {
          incidentIds.set(episode.finding.id, id);
          const owner = owners.get(episode.finding.id);
          incidents.push({ ...incident, id, assignee: owner, acknowledgedBy: owner });
        }
        const fresh = { ...episode, id, incidentId };
        added.push(fresh);
        return fresh;
      });
      if (incidents.length > 0)
        await transaction.insertInto("incidents").values(incidents.map(toIncidentRow)).execute();
      const newRows = added.map((episode) => toRow(this.keys, episode));
      if (newRows.length > 0) await transaction.insertInto("episodes").values(newRows).execute();
      await reindex(
        transaction,
        added.map(({ incidentId }) => incidentId),
      );
      return episodes;
    });
  }

  /**
   * Changes what an open episode keeps of its finding, and returns what is then stored. The write holds only if the
   * row is still as it was read, so of several replicas that see one change, one stores it.
   */
  async update(
    { id }: StoredEpisode,
    change: (stored: Episode["finding"]) => Episode["finding"],
  ): Promise<Episode["finding"] | undefined> {
    for (;;) {
      const row = await this.db
        .selectFrom("episodes")
        .selectAll()
        .where("id", "=", id)
        .where("closed_at", "is", null)
        .executeTakeFirst();
      if (!row) return undefined;
      const stored = toEpisode(row).finding;
      const changed = change(stored);
      if (changed === stored) return stored;
      const { numUpdatedRows } = await this.db
        .updateTable("episodes")
        .set({ content: JSON.stringify(changed) })
        .where((where) => where.and({ id, content: row.content }))
        .where("closed_at", "is", null)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0) return changed;
    }
  }

  /** By id, so that a replica which is late cannot close the finding's next episode. */
  async close(closings: readonly Closing[]): Promise<void> {
    await changeIncidents(this.db, async (transaction) => {
      for (const { episode, at, ending, stateAfter } of closings) {
        await transaction
          .updateTable("episodes")
          .set({ closed_at: instant(at), ending, state_after: stateAfter ?? null })
          .where("id", "=", episode.id)
          .where("closed_at", "is", null)
          .execute();
      }
      await reindex(
        transaction,
        closings.map(({ episode }) => episode.incidentId),
      );
    });
  }

  /** The open episodes come first, then those that closed last. */
  async newest(place: ClusterId, upTo: number, limit: number): Promise<Episode[]> {
    const rows = await this.db
      .selectFrom("episodes")
      .selectAll()
      .where((where) => where.and(this.keys.placeOf(place)))
      .where("opened_at", "<=", instant(upTo))
      .orderBy("closed_at", (order) => order.desc().nullsFirst())
      .limit(limit)
      .execute();
    return rows.map(toEpisode);
  }
}
