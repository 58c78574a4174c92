import type { Migration } from "kysely";
import { remedies } from "./001-remedies";

/** Run in the order of their names. One that has been released never changes. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-remedies": remedies,
};
