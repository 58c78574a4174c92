import { randomUUID } from "node:crypto";
import type { StoredAction } from "./action-row";
import { AuditLog } from "./audit-log";
import type { Database } from "./tables";

type Bare = Omit<StoredAction, "id" | "at" | "guards" | "acknowledged" | "steps" | "result">;

/** The audit record of something that Refloat stores itself, such as a silence, and that has no guards or steps. */
export const bareRecord = (fields: Bare): StoredAction => ({
  id: randomUUID(),
  at: new Date().toISOString(),
  guards: [],
  acknowledged: [],
  steps: [],
  result: "written",
  ...fields,
});

/** Makes a change and stores its audit records in one transaction. False if `change` returns no row. */
export function auditedChange(
  db: Database,
  records: StoredAction | readonly StoredAction[],
  change: (db: Database) => Promise<object | undefined>,
): Promise<boolean> {
  return db.transaction().execute(async (transaction) => {
    if (!(await change(transaction))) return false;
    for (const record of [records].flat()) await new AuditLog(transaction).add(record);
    return true;
  });
}
