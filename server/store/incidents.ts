import { sql } from "kysely";
import { SEVERITIES, type Severity } from "@/lib/api/vocabulary";
import { groupById } from "@/lib/diagnosis/finding";
import { openingOfEpisode, type IncidentFacts } from "@/lib/incidents/incident";
import { BATCH, inBatches } from "./batches";
import { findingKey, toEpisode, type StoredEpisode } from "./episodes";
import { toIncidentFacts, toIncidentRow } from "./incident-row";
import { Locks } from "./locks";
import { instant, type Database } from "./tables";

/** Episodes of one finding, split wherever none of them was open. */
function overlapping(episodes: readonly StoredEpisode[]): [StoredEpisode, ...StoredEpisode[]][] {
  const groups: [StoredEpisode, ...StoredEpisode[]][] = [];
  let openUntil = -Infinity;
  for (const episode of episodes.toSorted((a, b) => a.openedAt - b.openedAt)) {
    const last = groups.at(-1);
    if (last && episode.openedAt <= openUntil) last.push(episode);
    else groups.push([episode]);
    openUntil = Math.max(openUntil, episode.closed?.at ?? Infinity);
  }
  return groups;
}

const worstSeverity = (episodes: readonly StoredEpisode[]): Severity | undefined =>
  SEVERITIES.find((worst) =>
    episodes.some(({ finding }) => [finding, ...(finding.revisions ?? [])].some(({ severity }) => severity === worst)),
  );

/** `Episodes.open` creates incidents. This reads them, and keeps them in step with their episodes. */
export class IncidentTable {
  constructor(private readonly db: Database) {}

  async byIds(ids: readonly string[]): Promise<Map<string, IncidentFacts>> {
    const found = new Map<string, IncidentFacts>();
    await inBatches(ids, async (batch) => {
      for (const row of await this.db.selectFrom("incidents").selectAll().where("id", "in", batch).execute())
        found.set(row.id, toIncidentFacts(row));
    });
    return found;
  }

  async episodesOf(id: string): Promise<StoredEpisode[]> {
    return (await this.db.selectFrom("episodes").selectAll().where("incident_id", "=", id).execute()).map(toEpisode);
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
    return this.db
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

  /** Those that were stuck before keep their time. */
  async markStuck(ids: readonly string[], at: number): Promise<void> {
    const incidents = this.db.updateTable("incidents").set({ stuck_at: instant(at) });
    await incidents.where("id", "in", ids).where("stuck_at", "is", null).execute();
  }

  /** Gives an incident to each episode that an earlier release stored, before an upgrade or during a rolling one. */
  async adoptEpisodes(): Promise<void> {
    const orphaned = this.db.selectFrom("episodes").select("finding_id").distinct().where("incident_id", "is", null);
    await inBatches(await orphaned.execute(), (batch) =>
      this.db.transaction().execute(async (transaction) => {
        await new Locks(transaction).overwrite("episodes");
        const findingIds = batch.map(({ finding_id }) => finding_id);
        const rows = await transaction
          .selectFrom("episodes")
          .selectAll()
          .where("finding_id", "in", findingIds)
          .execute();
        for (const group of [...groupById(rows.map(toEpisode), findingKey).values()].flatMap(overlapping)) {
          const known = group.find(({ incidentId }) => incidentId)?.incidentId;
          const id = known ?? group[0].id;
          if (!known) {
            const opening = openingOfEpisode(group[0]);
            const severity = worstSeverity(group) ?? opening.severity;
            await transaction
              .insertInto("incidents")
              .values(toIncidentRow({ ...opening, id, severity }))
              .execute();
          }
          const orphans = group.filter(({ incidentId }) => !incidentId).map((episode) => episode.id);
          for (let start = 0; start < orphans.length; start += BATCH) {
            const ids = orphans.slice(start, start + BATCH);
            await transaction.updateTable("episodes").set({ incident_id: id }).where("id", "in", ids).execute();
          }
        }
      }),
    );
  }

  /** Deletes the incidents that have no episode left, and their notes. */
  async prune(): Promise<void> {
    const episode = sql`select 1 from episodes where episodes.incident_id = incidents.id`;
    await this.db
      .deleteFrom("incidents")
      .where(sql<boolean>`not exists (${episode})`)
      .execute();
    const incident = sql`select 1 from incidents where incidents.id = incident_updates.incident_id`;
    await this.db
      .deleteFrom("incident_updates")
      .where(sql<boolean>`not exists (${incident})`)
      .execute();
  }
}
