// What lets SQL search incidents. All of it is derived from the episodes, in the transaction that changes them.
import { sql } from "kysely";
import { Locks } from "@/server/store/locks";
import type { Database } from "@/server/store/schema";
import { BATCH, inBatches, Table } from "@/server/store/table";
import { causeOf, placeOf, Places, type Place } from "./places";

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

export class IncidentIndex extends Table {
  /** Call it within `changeIncidents`, with the incidents of the episodes that changed. One that has none left goes. */
  async update(incidentIds: readonly string[]): Promise<void> {
    const { db } = this;
    await inBatches([...new Set(incidentIds)], async (ids) => {
      await this.placeEpisodes(ids);
      await sql`
        update incidents set (finding_id, opened_at, closed_at, place_id, ending) = (
          select
            (select finding_id from episodes where incident_id = incidents.id limit 1),
            min(opened_at),
            case when count(closed_at) = count(*) then max(closed_at) end,
            case when count(*) = 1 then min(place_id) end,
            case when count(*) = 1 then min(ending) end
          from episodes where incident_id = incidents.id
        ) where id in (${sql.join(ids)})`.execute(db);
      const emptied = db.selectFrom("incidents").select("id").where("id", "in", ids).where("opened_at", "is", null);
      await db.deleteFrom("incident_updates").where("incident_id", "in", emptied).execute();
      await db.deleteFrom("incidents").where("id", "in", emptied).execute();
    });
  }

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
        await changeIncidents(this.db, (transaction) => new IncidentIndex(transaction, this.keys).update(ids));
      }
    }
  }

  private async placeEpisodes(incidentIds: readonly string[]): Promise<void> {
    const unplaced = await this.db
      .selectFrom("episodes as episode")
      .innerJoin("incidents as incident", "incident.id", "episode.incident_id")
      .select(["episode.id", "episode.management_cluster", "in_memory", "namespace", "cluster_name", "labels"])
      .select(["incident.management_cluster as cause_in", "object"])
      .where("incident_id", "in", incidentIds)
      .where("episode.place_id", "is", null)
      .execute();
    await inBatches(unplaced, async (rows) => {
      const places = rows.map(({ management_cluster, in_memory, namespace, cluster_name, labels, cause_in, object }) =>
        placeOf(
          { managementCluster: management_cluster, inMemory: in_memory === 1 },
          { namespace, name: cluster_name, labels: labels ? (JSON.parse(labels) as Place["labels"]) : undefined },
          causeOf({ managementCluster: cause_in, object }),
        ),
      );
      const ids = await new Places(this.db, this.keys).idsOf(places);
      const pairs = rows.map(({ id }, index) => sql`(${id}, ${sql.lit(ids[index])})`);
      await sql`
        with placed (id, place_id) as (values ${sql.join(pairs)})
        update episodes set place_id = placed.place_id from placed where episodes.id = placed.id`.execute(this.db);
    });
  }
}
