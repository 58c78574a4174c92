import type { ColumnDefinitionBuilder, Migration } from "kysely";

const key = (column: ColumnDefinitionBuilder) => column.primaryKey().notNull();
const required = (column: ColumnDefinitionBuilder) => column.notNull();

export const incidents: Migration = {
  async up({ schema }) {
    await schema
      .createTable("incidents")
      .addColumn("id", "text", key)
      .addColumn("rule", "text", required)
      .addColumn("severity", "text", required)
      .addColumn("management_cluster", "text", required)
      .addColumn("object", "text", required)
      .addColumn("began_at", "text")
      .addColumn("stuck_at", "text")
      .addColumn("acknowledged_by", "text")
      .addColumn("assignee", "text")
      .addColumn("content", "text", required)
      .execute();

    for (const column of ["incident_id", "labels", "state_after"])
      await schema.alterTable("episodes").addColumn(column, "text").execute();
    await schema.createIndex("episodes_by_incident").on("episodes").column("incident_id").execute();
    await schema.createIndex("episodes_by_finding").on("episodes").column("finding_id").execute();

    await schema
      .createTable("incident_updates")
      .addColumn("id", "text", key)
      .addColumn("incident_id", "text", required)
      .addColumn("at", "text", required)
      .addColumn("content", "text", required)
      .execute();
    await schema.createIndex("updates_by_incident").on("incident_updates").column("incident_id").execute();

    await schema
      .createTable("watch_spans")
      .addColumn("id", "text", key)
      .addColumn("management_cluster", "text", required)
      .addColumn("in_memory", "integer", required)
      .addColumn("started_at", "text", required)
      .addColumn("ended_at", "text", required)
      .execute();

    await schema.createIndex("observations_by_type").on("observations").columns(["type", "at"]).execute();
  },
};
