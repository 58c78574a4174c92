import type { ColumnDefinitionBuilder, Kysely, Migration } from "kysely";
import { homeOf } from "@/lib/capi/names";

const key = (column: ColumnDefinitionBuilder) => column.primaryKey().notNull();
const required = (column: ColumnDefinitionBuilder) => column.notNull();

export const signIn: Migration = {
  async up(db: Kysely<{ actions: { object: string; home: string } }>) {
    const { schema } = db;
    const expiring = (table: string) =>
      schema
        .createTable(table)
        .addColumn("id", "text", key)
        .addColumn("expires_at", "text", required)
        .addColumn("content", "text", required);

    await expiring("sessions").addColumn("refresh_at", "text", required).execute();
    await expiring("sign_ins").execute();
    await schema.createIndex("sign_ins_by_expiry").on("sign_ins").column("expires_at").execute();

    await schema
      .alterTable("actions")
      .addColumn("home", "text", (column) => column.notNull().defaultTo(""))
      .execute();
    for (const { object } of await db.selectFrom("actions").select("object").distinct().execute())
      await db
        .updateTable("actions")
        .set({ home: homeOf(object) })
        .where("object", "=", object)
        .execute();
    await schema.createIndex("actions_by_home").on("actions").columns(["management_cluster", "home"]).execute();
  },
};
