import { sql, type Migration } from "kysely";

export const clocks: Migration = {
  async up(db) {
    await db.schema
      .createTable("clocks")
      .addColumn("unit", "text", (column) => column.primaryKey().notNull())
      .addColumn("management_cluster", "text", (column) => column.notNull())
      .addColumn("content", "text", (column) => column.notNull())
      .execute();
    await db.schema
      .createTable("watches")
      .addColumn("management_cluster", "text", (column) => column.primaryKey().notNull())
      .addColumn("watched_at", "text", (column) => column.notNull())
      .execute();
    await db.schema
      .createTable("former_ids")
      .addColumn("former_id", "text", (column) => column.primaryKey().notNull())
      .addColumn("is_silenced", "integer", (column) => column.notNull())
      .addColumn("replaces", "text")
      .execute();
    // Every id that something still depends on was built the old way.
    await sql`
      insert into former_ids (former_id, is_silenced)
      select finding_id, max(is_silenced) from (
        select finding_id, 1 as is_silenced from silences
        union all select finding_id, 0 from alerts
        union all select finding_id, 0 from episodes where closed_at is null
      ) as in_use group by finding_id`.execute(db);
  },
};
