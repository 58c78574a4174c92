import type { ColumnDefinitionBuilder, Migration } from "kysely";

const key = (column: ColumnDefinitionBuilder) => column.primaryKey().notNull();
const required = (column: ColumnDefinitionBuilder) => column.notNull();

export const tokens: Migration = {
  async up({ schema }) {
    await schema
      .createTable("tokens")
      .addColumn("id", "text", key)
      .addColumn("digest", "text", (column) => column.notNull().unique())
      .addColumn("owner", "text", required)
      .addColumn("name", "text", required)
      .addColumn("expires_at", "text", required)
      .addColumn("last_used_at", "text")
      .addColumn("owner_groups", "text", required)
      .addColumn("owner_seen_at", "text")
      .addColumn("content", "text", required)
      .addUniqueConstraint("one_token_per_name", ["owner", "name"])
      .execute();
  },
};
