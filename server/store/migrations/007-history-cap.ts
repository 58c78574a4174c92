import type { Migration } from "kysely";

/** Older rows count towards no cap, and go when their retention ends. */
export const historyCap: Migration = {
  async up({ schema }) {
    await schema.alterTable("observations").addColumn("cap_key", "text").execute();
    await schema.createIndex("observations_by_cap").on("observations").columns(["cap_key", "at"]).execute();
  },
};
