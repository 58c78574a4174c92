import type { Migration } from "kysely";

export const upgrades: Migration = {
  async up({ schema }) {
    await schema
      .createTable("upgrades")
      .addColumn("id", "text", (column) => column.notNull())
      .addColumn("management_cluster", "text", (column) => column.notNull())
      .addColumn("in_memory", "integer", (column) => column.notNull())
      .addColumn("namespace", "text", (column) => column.notNull())
      .addColumn("cluster_name", "text", (column) => column.notNull())
      .addColumn("ended_at", "text")
      .addColumn("saved_at", "text", (column) => column.notNull())
      .addColumn("content", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("upgrades_key", ["id", "in_memory"])
      .execute();
    await schema.createIndex("upgrades_by_end").on("upgrades").column("ended_at").execute();
    await schema.createIndex("upgrades_by_saving").on("upgrades").column("saved_at").execute();
  },
};
