import { randomUUID } from "node:crypto";
import { compareText } from "@/lib/api/words";
import { groupById } from "@/lib/diagnosis/finding";
import { episodeKey, type Episode } from "@/lib/history/episode";
import type { IncidentFacts, IncidentOpening } from "@/lib/incidents/incident";
import { hours } from "@/lib/kube/time";
import { placeColumns, type HistoryPlace } from "./history-place";
import { toIncidentRow } from "./incident-row";
import { Locks } from "./locks";
import { instant, type Database, type Tables } from "./tables";

export type PlacedEpisode = Episode & HistoryPlace;
export type StoredEpisode = PlacedEpisode & { id: string; incidentId?: string };

export interface Closing extends NonNullable<Episode["closed"]> {
  episode: StoredEpisode;
}

/** A finding that a replica has begun to see. */
export interface Opening {
  episode: PlacedEpisode;
  /** Stored unless the finding has an open incident already. */
  incident: IncidentOpening;
  /** An episode that closed after this may be the same fault, which the replica sees late. */
  lateSince: number;
}

/** Whoever had taken a finding's last incident has the next one too, if that opens within this time. */
const OWNER_STAYS = hours(1);

export const findingKey = ({ inMemory, finding }: PlacedEpisode): string => `${inMemory} ${finding.id}`;
const keyOf = (episode: PlacedEpisode): string => `${episode.inMemory} ${episodeKey(episode)}`;

export function toEpisode(row: Tables["episodes"]): StoredEpisode {
  const { management_cluster: managementCluster, namespace, cluster_name: name, closed_at, ending } = row;
  return {
    id: row.id,
    incidentId: row.incident_id ?? undefined,
    labels: row.labels ? (JSON.parse(row.labels) as Episode["labels"]) : undefined,
    managementCluster,
    namespace,
    name,
    inMemory: row.in_memory === 1,
    finding: JSON.parse(row.content) as Episode["finding"],
    openedAt: Date.parse(row.opened_at),
    closed:
      closed_at && ending ? { at: Date.parse(closed_at), ending, stateAfter: row.state_after ?? undefined } : undefined,
  };
}

const toRow = (episode: StoredEpisode) => ({
  ...placeColumns(episode),
  id: episode.id,
  finding_id: episode.finding.id,
  incident_id: episode.incidentId ?? null,
  labels: episode.labels ? JSON.stringify(episode.labels) : null,
  content: JSON.stringify(episode.finding),
  opened_at: instant(episode.openedAt),
});

/** By `findingKey`. */
async function lastOwnersOf(db: Database, openings: readonly Opening[]): Promise<Map<string, string | undefined>> {
  const since = Math.min(...openings.map(({ lateSince }) => lateSince)) - OWNER_STAYS;
  const rows = await db
    .selectFrom("episodes")
    .innerJoin("incidents", "incidents.id", "episodes.incident_id")
    .select(["finding_id", "in_memory", "assignee"])
    .where(
      "finding_id",
      "in",
      openings.map(({ episode }) => episode.finding.id),
    )
    .where("closed_at", ">", instant(since))
    .orderBy("closed_at")
    .execute();
  return new Map(rows.map((row) => [`${row.in_memory === 1} ${row.finding_id}`, row.assignee ?? undefined]));
}

/** The history of findings. An index allows one open episode for a finding and a cluster, whoever writes first. */
export class Episodes {
  constructor(private readonly db: Database) {}

  async stillOpen(): Promise<StoredEpisode[]> {
    return (await this.db.selectFrom("episodes").selectAll().where("closed_at", "is", null).execute()).map(toEpisode);
  }

  /**
   * Returns the episode of each opening: the earliest stored one that is not among those that the caller has seen end,
   * or else a new one. So a replica that sees a fault only after another has seen it clear does not record it again.
   */
  async open(openings: readonly Opening[], ended: { has(id: string): boolean }): Promise<StoredEpisode[]> {
    if (openings.length === 0) return [];
    const findingIds = openings.map(({ episode }) => episode.finding.id);
    const since = instant(Math.min(...openings.map(({ lateSince }) => lateSince)));
    return this.db.transaction().execute(async (transaction) => {
      // No other replica may open an episode between this read and this write.
      await new Locks(transaction).overwrite("episodes");
      const rows = await transaction
        .selectFrom("episodes")
        .selectAll()
        .where("finding_id", "in", findingIds)
        .where((where) => where("closed_at", "is", null).or("closed_at", ">", since))
        .orderBy("closed_at", (order) => order.asc().nullsLast())
        .execute();
      const found = rows.map(toEpisode);
      const recent = groupById(found, keyOf);
      const incidentIds = new Map(found.filter(({ closed }) => !closed).map((it) => [findingKey(it), it.incidentId]));
      const owners = await lastOwnersOf(transaction, openings);
      const incidents: IncidentFacts[] = [];
      const added: StoredEpisode[] = [];
      const episodes = openings.map(({ episode, incident, lateSince }) => {
        const isSame = ({ id, closed }: StoredEpisode) => !closed || (closed.at > lateSince && !ended.has(id));
        const stored = recent.get(keyOf(episode))?.find(isSame);
        if (stored) return stored;
        const id = randomUUID();
        if (!incidentIds.get(findingKey(episode))) {
          incidentIds.set(findingKey(episode), id);
          const owner = owners.get(findingKey(episode));
          incidents.push({ ...incident, id, assignee: owner, acknowledgedBy: owner });
        }
        const fresh = { ...episode, id, incidentId: incidentIds.get(findingKey(episode)) };
        added.push(fresh);
        return fresh;
      });
      if (incidents.length > 0)
        await transaction.insertInto("incidents").values(incidents.map(toIncidentRow)).execute();
      if (added.length > 0) {
        await transaction
          .insertInto("episodes")
          .values(added.map(toRow))
          // A replica of an older release takes no lock.
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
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
    await this.db.transaction().execute(async (transaction) => {
      // Replicas that lock rows in one order cannot deadlock.
      for (const { episode, at, ending, stateAfter } of closings.toSorted((a, b) =>
        compareText(a.episode.id, b.episode.id),
      )) {
        await transaction
          .updateTable("episodes")
          .set({ closed_at: instant(at), ending, state_after: stateAfter ?? null })
          .where("id", "=", episode.id)
          .where("closed_at", "is", null)
          .execute();
      }
    });
  }

  /** Those still open come first, then those that closed last. */
  async newest(place: HistoryPlace, upTo: number, limit: number): Promise<Episode[]> {
    const rows = await this.db
      .selectFrom("episodes")
      .selectAll()
      .where((where) => where.and(placeColumns(place)))
      .where("opened_at", "<=", instant(upTo))
      .orderBy("closed_at", (order) => order.desc().nullsFirst())
      .limit(limit)
      .execute();
    return rows.map(toEpisode);
  }

  /** Deletes at most `limit`, and says how many. An open one stays, however old. */
  async prune(before: number, limit: number): Promise<number> {
    const old = this.db.selectFrom("episodes").select("id").where("closed_at", "<", instant(before)).limit(limit);
    const { numDeletedRows } = await this.db.deleteFrom("episodes").where("id", "in", old).executeTakeFirstOrThrow();
    return Number(numDeletedRows);
  }

  async forgetInMemory(managementCluster: string): Promise<void> {
    await this.db
      .deleteFrom("episodes")
      .where((where) => where.and({ management_cluster: managementCluster, in_memory: 1 }))
      .execute();
  }
}
