import { sql, type Migration } from "kysely";

/** Some replace an index of the same name. */
const INDEXES = {
  incidents_by_urgency: `incidents (
    (case when closed_at is not null then 3 when severity = 'critical' then 0 when severity = 'warning' then 1 else 2 end),
    opened_at desc, id, closed_at, place_id, rule, severity)`,
  incidents_by_rule: "incidents (rule, closed_at, opened_at, place_id, severity)",
  incidents_by_place: "incidents (place_id, id, closed_at, opened_at, rule, severity)",
  incidents_by_finding: "incidents (finding_id)",
  episodes_by_incident: "episodes (incident_id, opened_at, closed_at, ending, state_after, place_id)",
  episodes_by_finding: "episodes (finding_id, closed_at)",
  episodes_by_place: "episodes (place_id, incident_id, opened_at, closed_at)",
  episodes_by_cluster: "episodes (management_cluster, in_memory, namespace, cluster_name, closed_at, opened_at)",
  observations_by_cap: "observations (cap_key, at, cap_group)",
  changes_by_time: `observations (at desc, id, management_cluster, in_memory, namespace, cluster_name, of_provider, type)
    where type = 'change'`,
  actions_by_remedy: "actions (remedy, at)",
};

/** Lets SQL filter, count and page history. `IncidentIndex` then fills the columns of episodes and incidents. */
export const historyIndexes: Migration = {
  async up(db) {
    await db.schema
      .createTable("places")
      .addColumn("id", "integer", (column) => column.primaryKey().notNull())
      .addColumn("digest", "text", (column) => column.notNull().unique())
      .addColumn("content", "text", (column) => column.notNull())
      .execute();
    for (const table of ["episodes", "incidents"])
      await db.schema.alterTable(table).addColumn("place_id", "integer").execute();
    for (const column of ["finding_id", "opened_at", "closed_at"])
      await db.schema.alterTable("incidents").addColumn(column, "text").execute();

    const observations = db.schema.alterTable("observations");
    await observations.addColumn("cap_group", "text", (column) => column.notNull().defaultTo("")).execute();
    await observations.addColumn("of_provider", "integer", (column) => column.notNull().defaultTo(0)).execute();
    await sql`
      update observations set of_provider = 1
      where type = 'change' and (content like '%"object":"Deployment/%' or content like '%"object":"Provider/%')
    `.execute(db);

    await db.schema.dropIndex("observations_by_type").execute();
    for (const [name, definition] of Object.entries(INDEXES)) {
      await db.schema.dropIndex(name).ifExists().execute();
      await sql.raw(`create index ${name} on ${definition}`).execute(db);
    }
  },
};
