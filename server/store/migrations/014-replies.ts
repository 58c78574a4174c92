import type { ColumnDefinitionBuilder, Migration } from "kysely";

const key = (column: ColumnDefinitionBuilder) => column.primaryKey().notNull();
const required = (column: ColumnDefinitionBuilder) => column.notNull();

/** The answers to writes that may be repeated, and the clusters that the status page last saw in trouble. */
export const replies: Migration = {
  async up({ schema }) {
    await schema
      .createTable("replies")
      .addColumn("id", "text", key)
      .addColumn("request", "text", required)
      .addColumn("expires_at", "text", required)
      .addColumn("sealed", "text")
      .execute();
    await schema.createIndex("replies_by_expiry").on("replies").column("expires_at").execute();
    await schema
      .createTable("status_troubles")
      .addColumn("component", "text", key)
      .addColumn("content", "text", required)
      .execute();
  },
};
