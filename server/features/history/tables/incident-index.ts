// What lets SQL search incidents. All of it is derived from the episodes, in the transaction that changes them.
import { sql } from "kysely";
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { homeOf } from "@/lib/capi/names";
import type { Episode } from "@/lib/history/episode";
import { idOf } from "@/lib/history/observation";
import { parseDisplayName } from "@/lib/kube/identity";
import { Locks } from "@/server/store/locks";
import type { Database } from "@/server/store/schema";
import { BATCH, inBatches, Table, type SourceKey } from "@/server/store/table";

/**
 * All that a scope or a filter asks of an episode. SQL cannot match namespace patterns or label selectors, but a fleet
 * has few places however long its history is. So they are matched in memory, and SQL gets their ids.
 */
export interface Place extends ClusterId, SourceKey, Pick<Episode, "labels"> {
  cause: { managementCluster: string; namespace: string; home: string };
}

export const causeOf = ({ managementCluster, object }: Pick<Finding, "managementCluster" | "object">) => ({
  managementCluster,
  namespace: parseDisplayName(object)?.namespace ?? "",
  home: homeOf(object),
});

/** Open incidents by severity, then the closed ones. It must equal the expression of the index incidents_by_urgency. */
export const URGENCY = sql<number>`(case when closed_at is not null then 3
  when severity = 'critical' then 0 when severity = 'warning' then 1 else 2 end)`;

export const IS_OPEN = sql<boolean>`${URGENCY} < 3`;

/** One replica at a time changes incidents, so none deadlocks, and each derives the index from all that others wrote. */
export const changeIncidents = <Result>(db: Database, change: (transaction: Database) => Promise<Result>) =>
  db.transaction().execute(async (transaction) => {
    await new Locks(transaction).overwrite("episodes");
    return change(transaction);
  });

/** Stores those that are new. Ids only grow, so none ever means another place than it did to a reader. */
async function idsOfPlaces(db: Database, places: readonly Place[]): Promise<number[]> {
  const rows = places.map((place) => ({ digest: idOf(place), content: JSON.stringify(place) }));
  const digests = rows.map(({ digest }) => digest);
  const known = await db.selectFrom("places").select(["digest", "id"]).where("digest", "in", digests).execute();
  const ids = new Map(known.map(({ digest, id }) => [digest, id]));
  const newest = await db.selectFrom("places").select("id").orderBy("id", "desc").limit(1).executeTakeFirst();
  const added: ((typeof rows)[number] & { id: number })[] = [];
  for (const row of rows) {
    if (ids.has(row.digest)) continue;
    const id = (newest?.id ?? 0) + added.length + 1;
    ids.set(row.digest, id);
    added.push({ ...row, id });
  }
  if (added.length > 0) await db.insertInto("places").values(added).execute();
  return digests.map((digest) => ids.get(digest) ?? 0);
}

async function placeEpisodes(db: Database, incidentIds: readonly string[]): Promise<void> {
  const unplaced = await db
    .selectFrom("episodes as episode")
    .innerJoin("incidents as incident", "incident.id", "episode.incident_id")
    .select(["episode.id", "episode.management_cluster", "in_memory", "namespace", "cluster_name", "labels"])
    .select(["incident.management_cluster as cause_in", "object"])
    .where("incident_id", "in", incidentIds)
    .where("episode.place_id", "is", null)
    .execute();
  await inBatches(unplaced, async (rows) => {
    const places = rows.map((row) => ({
      managementCluster: row.management_cluster,
      inMemory: row.in_memory === 1,
      namespace: row.namespace,
      name: row.cluster_name,
      labels: row.labels ? (JSON.parse(row.labels) as Place["labels"]) : undefined,
      cause: causeOf({ managementCluster: row.cause_in, object: row.object }),
    }));
    const ids = await idsOfPlaces(db, places);
    const pairs = rows.map(({ id }, index) => sql`(${id}, ${sql.lit(ids[index])})`);
    await sql`
      with placed (id, place_id) as (values ${sql.join(pairs)})
      update episodes set place_id = placed.place_id from placed where episodes.id = placed.id`.execute(db);
  });
}

/** Call it within `changeIncidents`, with the incidents of the episodes that changed. One that has none left goes. */
export async function reindex(db: Database, incidentIds: readonly string[]): Promise<void> {
  const ids = [...new Set(incidentIds)];
  if (ids.length === 0) return;
  await placeEpisodes(db, ids);
  await sql`
    update incidents set (finding_id, opened_at, closed_at, place_id) = (
      select
        (select finding_id from episodes where incident_id = incidents.id limit 1),
        min(opened_at),
        case when count(closed_at) = count(*) then max(closed_at) end,
        case when count(*) = 1 then min(place_id) end
      from episodes where incident_id = incidents.id
    ) where id in (${sql.join(ids)})`.execute(db);
  const emptied = db.selectFrom("incidents").select("id").where("id", "in", ids).where("opened_at", "is", null);
  await db.deleteFrom("incident_updates").where("incident_id", "in", emptied).execute();
  await db.deleteFrom("incidents").where("id", "in", emptied).execute();
}

/** Call it within `changeIncidents`. The newest place stays, so that its id is not given out again. */
export const dropUnusedPlaces = (db: Database): Promise<unknown> =>
  sql`
    delete from places
    where id < (select max(id) from places) and not exists (select 1 from episodes where place_id = places.id)
  `.execute(db);

export class IncidentIndex extends Table {
  /** Indexes what an earlier release has written: before an upgrade, or during a rolling one. Otherwise it only reads. */
  async catchUp(): Promise<void> {
    const unplaced = this.db
      .selectFrom("episodes")
      .innerJoin("incidents", "incidents.id", "episodes.incident_id")
      .select("incidents.id")
      .where("episodes.place_id", "is", null);
    const openEpisodes = sql`select 1 from episodes where incident_id = incidents.id and closed_at is null`;
    const closedUnseen = this.db
      .selectFrom("incidents")
      .select("id")
      .where(IS_OPEN)
      .where(sql<boolean>`not exists (${openEpisodes})`);
    for (const outdated of [unplaced, closedUnseen]) {
      for (;;) {
        const ids = (await outdated.limit(BATCH).execute()).map(({ id }) => id);
        if (ids.length === 0) break;
        await changeIncidents(this.db, (transaction) => reindex(transaction, ids));
      }
    }
  }
}
