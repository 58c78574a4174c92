import type { ColumnDefinitionBuilder, Migration } from "kysely";

const key = (column: ColumnDefinitionBuilder) => column.primaryKey().notNull();
const required = (column: ColumnDefinitionBuilder) => column.notNull();

export const remedies: Migration = {
  async up({ schema }) {
    await schema
      .createTable("plans")
      .addColumn("id", "text", key)
      .addColumn("actor", "text", required)
      .addColumn("expires_at", "text", required)
      .addColumn("used_at", "text")
      .addColumn("content", "text", required)
      .execute();
    await schema.createIndex("plans_by_expiry").on("plans").column("expires_at").execute();

    await schema
      .createTable("locks")
      .addColumn("name", "text", key)
      .addColumn("holder", "text", required)
      .addColumn("actor", "text", required)
      .addColumn("expires_at", "text", required)
      .execute();

    await schema
      .createTable("actions")
      .addColumn("id", "text", key)
      .addColumn("at", "text", required)
      .addColumn("actor", "text", required)
      .addColumn("reason", "text", required)
      .addColumn("remedy", "text", required)
      .addColumn("management_cluster", "text", required)
      .addColumn("object", "text", required)
      .addColumn("cluster", "text")
      .addColumn("in_memory", "integer", required)
      .addColumn("result", "text", required)
      .addColumn("detail", "text", required)
      .addColumn("content", "text", required)
      .addColumn("search_text", "text", required)
      .addColumn("alive_until", "text")
      .addColumn("outcome", "text")
      .addColumn("outcome_at", "text")
      .addColumn("finding_ids", "text")
      .addColumn("follow_until", "text")
      .execute();
    await schema.createIndex("actions_by_time").on("actions").columns(["at", "id"]).execute();
    await schema.createIndex("actions_by_cluster").on("actions").columns(["cluster", "at"]).execute();
    await schema.createIndex("actions_running").on("actions").column("alive_until").execute();
    await schema.createIndex("actions_followed").on("actions").column("follow_until").execute();
  },
};
