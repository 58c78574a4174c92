import type { Migration } from "kysely";

export const status: Migration = {
  async up({ schema }) {
    const table = schema.createTable("status_spans").addColumn("id", "text", (column) => column.primaryKey().notNull());
    await ["component", "state", "started_at", "ended_at"]
      .reduce((built, name) => built.addColumn(name, "text", (column) => column.notNull()), table)
      .execute();
  },
};
