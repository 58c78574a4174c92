import { DATABASE_DOWN, isDatabaseDown, refusal } from "@/lib/api/problem";
import { textAt } from "@/lib/kube/fields";

/** A name with several addresses fails with a code and no message. */
export const causeOf = (error: unknown): string =>
  isDatabaseDown(error)
    ? causeOf((error as Error).cause)
    : (textAt(error, "message") ?? textAt(error, "code") ?? String(error));

/** The cause may name the database's address, so it is for the log alone. */
export const outage = (cause: unknown): Error =>
  Object.assign(refusal(503, DATABASE_DOWN, "Refloat's database is unavailable."), { cause });

/** A driver calls it for each statement that fails for want of the database, and throws what it returns. */
export type ReportOutage = typeof outage;
