import { sql, type ColumnDefinitionBuilder, type Migration } from "kysely";

const key = (column: ColumnDefinitionBuilder) => column.primaryKey().notNull();
const required = (column: ColumnDefinitionBuilder) => column.notNull();

const PLACE = ["management_cluster", "in_memory", "namespace", "cluster_name"];

export const history: Migration = {
  async up({ schema }) {
    const aboutClusters = (table: string) =>
      schema
        .createTable(table)
        .addColumn("id", "text", key)
        .addColumn("management_cluster", "text", required)
        .addColumn("in_memory", "integer", required)
        .addColumn("namespace", "text", required)
        .addColumn("cluster_name", "text", required)
        .addColumn("content", "text", required);

    await aboutClusters("observations").addColumn("at", "text", required).addColumn("type", "text", required).execute();
    await schema
      .createIndex("observations_by_cluster")
      .on("observations")
      .columns([...PLACE, "at"])
      .execute();
    await schema.createIndex("observations_by_time").on("observations").column("at").execute();

    await aboutClusters("episodes")
      .addColumn("finding_id", "text", required)
      .addColumn("opened_at", "text", required)
      .addColumn("closed_at", "text")
      .addColumn("ending", "text")
      .execute();
    await schema
      .createIndex("episodes_by_cluster")
      .on("episodes")
      .columns([...PLACE, "opened_at"])
      .execute();
    await schema.createIndex("episodes_by_closing").on("episodes").column("closed_at").execute();
    await schema
      .createIndex("episodes_open")
      .unique()
      .on("episodes")
      .columns(["finding_id", ...PLACE])
      .where(sql.ref("closed_at"), "is", null)
      .execute();

    await schema
      .createTable("silences")
      .addColumn("id", "text", key)
      .addColumn("finding_id", "text", required)
      .addColumn("management_cluster", "text", required)
      .addColumn("in_memory", "integer", required)
      .addColumn("namespace", "text", required)
      .addColumn("content", "text", required)
      .addUniqueConstraint("one_silence_per_finding", ["finding_id", "in_memory"])
      .execute();
  },
};
