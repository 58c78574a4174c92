import type { Migration } from "kysely";

export const maintenance: Migration = {
  async up({ schema }) {
    await schema
      .createTable("maintenance_windows")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("content", "text", (column) => column.notNull())
      .execute();
  },
};
