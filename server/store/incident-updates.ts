import type { IncidentUpdate } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import { compareText } from "@/lib/api/words";
import type { StoredAction } from "./action-row";
import { AuditLog } from "./audit-log";
import type { Database } from "./tables";

const MOST_PER_INCIDENT = 500;

export interface AuditedUpdate {
  incidentId: string;
  update: IncidentUpdate;
  /** Absent only in the demo's invented past. */
  record?: StoredAction;
}

/** False if the incident is in that state already. */
async function apply(db: Database, { incidentId, update: { type, actor } }: AuditedUpdate): Promise<boolean> {
  if (type === "note") return true;
  const incident = db.updateTable("incidents").where("id", "=", incidentId);
  const { numUpdatedRows } = await {
    acknowledge: incident.set({ acknowledged_by: actor }).where("acknowledged_by", "is", null),
    take: incident
      .set((row) => ({ assignee: actor, acknowledged_by: row.fn.coalesce("acknowledged_by", row.val(actor)) }))
      .where((where) => where("assignee", "is", null).or("assignee", "!=", actor)),
    release: incident.set({ assignee: null }).where("assignee", "is not", null),
  }[type].executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

/** Acknowledgements and notes. Each is stored in one transaction with its audit record. */
export class IncidentUpdates {
  constructor(private readonly db: Database) {}

  /** Returns those that changed something. */
  add(updates: readonly AuditedUpdate[]): Promise<AuditedUpdate[]> {
    return this.db.transaction().execute(async (transaction) => {
      const added: AuditedUpdate[] = [];
      // Replicas that lock rows in one order cannot deadlock.
      for (const audited of updates.toSorted((a, b) => compareText(a.incidentId, b.incidentId))) {
        if (!(await apply(transaction, audited))) continue;
        const { incidentId, update, record } = audited;
        const { total } = await transaction
          .selectFrom("incident_updates")
          .select(({ fn }) => fn.countAll().as("total"))
          .where("incident_id", "=", incidentId)
          .executeTakeFirstOrThrow();
        if (Number(total) >= MOST_PER_INCIDENT)
          throw refusal(409, "Too many updates", `An incident takes at most ${MOST_PER_INCIDENT} notes and updates.`);
        const row = { id: update.id, incident_id: incidentId, at: update.at, content: JSON.stringify(update) };
        await transaction.insertInto("incident_updates").values(row).execute();
        if (record) await new AuditLog(transaction).add(record);
        added.push(audited);
      }
      return added;
    });
  }

  /** The oldest first. */
  async of(incidentId: string): Promise<IncidentUpdate[]> {
    const query = this.db.selectFrom("incident_updates").select("content").where("incident_id", "=", incidentId);
    return (await query.orderBy("at").execute()).map(({ content }) => JSON.parse(content) as IncidentUpdate);
  }
}
