import type { IncidentUpdate } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import { SEVERITIES, type Severity } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import type { IncidentFacts } from "@/lib/history/incidents/incident";
import { addRecord, type StoredAction } from "@/server/audit/record";
import { instant, type Database } from "@/server/store/schema";
import { inBatches, Table } from "@/server/store/table";
import { toEpisode, toIncidentFacts, type StoredEpisode } from "./episodes";

/** `Episodes.open` creates incidents. This reads them, and keeps them in step with their episodes. */
export class IncidentTable extends Table {
  async byIds(ids: readonly string[]): Promise<Map<string, IncidentFacts>> {
    const found = new Map<string, IncidentFacts>();
    await inBatches(ids, async (batch) => {
      for (const row of await this.db.selectFrom("incidents").selectAll().where("id", "in", batch).execute())
        found.set(row.id, toIncidentFacts(row));
    });
    return found;
  }

  async episodesOf(id: string): Promise<StoredEpisode[]> {
    const rows = await this.db.selectFrom("episodes").selectAll().where("incident_id", "=", id).execute();
    return rows.filter(this.keys.hasRow).map(toEpisode);
  }

  async episodesByIds(ids: readonly string[]): Promise<Map<string, StoredEpisode>> {
    const found = new Map<string, StoredEpisode>();
    await inBatches(ids, async (batch) => {
      for (const row of await this.db.selectFrom("episodes").selectAll().where("id", "in", batch).execute())
        found.set(row.id, toEpisode(row));
    });
    return found;
  }

  /** Only what people can change, because every replica asks each second. */
  async stillOpen() {
    const rows = await this.db
      .selectFrom("episodes")
      .innerJoin("incidents", "incidents.id", "episodes.incident_id")
      .select([
        "incidents.id",
        "finding_id",
        "incidents.management_cluster",
        "in_memory",
        "acknowledged_by",
        "assignee",
      ])
      .distinct()
      .where("closed_at", "is", null)
      .execute();
    return rows.filter(this.keys.hasRow);
  }

  async raiseSeverity(id: string, severity: Severity): Promise<void> {
    const milder = SEVERITIES.slice(SEVERITIES.indexOf(severity) + 1);
    if (milder.length === 0) return;
    await this.db
      .updateTable("incidents")
      .set({ severity })
      .where("id", "=", id)
      .where("severity", "in", milder)
      .execute();
  }

  /** Incidents that were stuck before keep their time. */
  async markStuck(ids: readonly string[], at: number): Promise<void> {
    const incidents = this.db.updateTable("incidents").set({ stuck_at: instant(at) });
    await incidents.where("id", "in", ids).where("stuck_at", "is", null).execute();
  }
}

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
export class IncidentUpdates extends Table {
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
        if (record) await addRecord(transaction, record);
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
