import type { Migration } from "kysely";

export const alerts: Migration = {
  async up({ schema }) {
    await schema
      .createTable("alerts")
      .addColumn("receiver", "text", (column) => column.notNull())
      .addColumn("finding_id", "text", (column) => column.notNull())
      .addColumn("content", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("one_alert_per_finding", ["receiver", "finding_id"])
      .execute();
  },
};
