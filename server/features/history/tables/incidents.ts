import { sql } from "kysely";
import type { IncidentUpdate } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import { SEVERITIES, type Severity } from "@/lib/api/vocabulary";
import type { IncidentFacts } from "@/lib/history/incidents/incident";
import { addRecord, type StoredAction } from "@/server/audit/record";
import { instant, type Database, type Tables } from "@/server/store/schema";
import { inBatches, Table } from "@/server/store/table";
import { toEpisode, type StoredEpisode } from "./episode-rows";
import { toIncidentFacts } from "./episodes";
import { changeIncidents } from "./incident-index";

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

  /** By incident, its row of episodes with the given place that is still open or closed last. */
  async latestIn(places: readonly { incidentId: string; placeId: number }[]): Promise<Map<string, StoredEpisode>> {
    if (places.length === 0) return new Map();
    const pairs = places.map(({ incidentId, placeId }) => sql`(${incidentId}, ${sql.lit(placeId)})`);
    const { rows } = await sql<Tables["episodes"]>`
      with wanted (incident_id, place_id) as (values ${sql.join(pairs)})
      select episodes.* from wanted join episodes using (incident_id, place_id)
      order by closed_at nulls last`.execute(this.db);
    return new Map(rows.map((row) => [row.incident_id, toEpisode(row)]));
  }

  /** Only what people can change, because every replica asks each second. */
  async stillOpen() {
    const rows = await this.db
      .selectFrom("episodes")
      .innerJoin("incidents", "incidents.id", "episodes.incident_id")
      .select([
        "incidents.id",
        "episodes.finding_id",
        "incidents.management_cluster",
        "in_memory",
        "acknowledged_by",
        "assignee",
      ])
      .distinct()
      .where("episodes.closed_at", "is", null)
      .execute();
    return rows.filter(this.keys.hasRow);
  }

  async raiseSeverity(id: string, severity: Severity): Promise<void> {
    const milder = SEVERITIES.slice(SEVERITIES.indexOf(severity) + 1);
    if (milder.length === 0) return;
    await changeIncidents(this.db, (transaction) =>
      transaction
        .updateTable("incidents")
        .set({ severity })
        .where("id", "=", id)
        .where("severity", "in", milder)
        .execute(),
    );
  }

  /** Incidents that were stuck before keep their time. */
  async markStuck(ids: readonly string[], at: number): Promise<void> {
    await changeIncidents(this.db, (transaction) =>
      transaction
        .updateTable("incidents")
        .set({ stuck_at: instant(at) })
        .where("id", "in", ids)
        .where("stuck_at", "is", null)
        .execute(),
    );
  }
}

const MOST_PER_INCIDENT = 500;

export interface AuditedUpdate {
  incidentId: string;
  update: IncidentUpdate;
  /** Null for nobody. Without it, the update applies whoever has the incident. */
  expectedAssignee?: string | null;
  /** Absent only in the demo's invented past. */
  record?: StoredAction;
}

/** Of two people who take an incident at once, the later must learn that it is not theirs. */
async function assertExpectedAssignee(db: Database, { incidentId, update, expectedAssignee }: AuditedUpdate) {
  if (expectedAssignee === undefined || (update.type !== "take" && update.type !== "release")) return;
  const incident = await db.selectFrom("incidents").select("assignee").where("id", "=", incidentId).executeTakeFirst();
  const assignee = incident?.assignee;
  if (assignee && assignee !== expectedAssignee && assignee !== update.actor)
    throw refusal(409, "Taken meanwhile", `${assignee} has taken this incident in the meantime.`);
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
    return changeIncidents(this.db, async (transaction) => {
      const added: AuditedUpdate[] = [];
      for (const audited of updates) {
        await assertExpectedAssignee(transaction, audited);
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

  /** By incident, the oldest first. */
  async of(incidentIds: readonly string[]): Promise<Map<string, IncidentUpdate[]>> {
    const updates = new Map(incidentIds.map((id) => [id, [] as IncidentUpdate[]]));
    if (incidentIds.length === 0) return updates;
    const query = this.db.selectFrom("incident_updates").selectAll().where("incident_id", "in", incidentIds);
    for (const { incident_id, content } of await query.orderBy("at").execute())
      updates.get(incident_id)?.push(JSON.parse(content) as IncidentUpdate);
    return updates;
  }
}
