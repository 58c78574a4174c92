import { sql } from "kysely";
import type { EpisodeGroup } from "@/lib/history/incidents/incident";
import type { Interval } from "@/lib/history/incidents/intervals";
import type { ReportedIncident } from "@/lib/history/incidents/report";
import { groupById } from "@/lib/kube/group-by";
import { instant, type Tables } from "@/server/store/schema";
import { Table } from "@/server/store/table";
import { closedOf } from "./episode-rows";
import type { Place } from "./places";
import type { Sight } from "./sight";

/** Summing this many incidents takes the event loop about 10 ms. */
const SLICE = 2000;

const COLUMNS = ["id", "rule", "place_id", "opened_at", "closed_at", "ending", "began_at", "stuck_at"] as const;

type Row = Pick<Tables["incidents"], (typeof COLUMNS)[number]>;

/** A group of episodes. `placeId` is the `place_id` of one of its rows, by which its wording is looked up. */
export type PlacedGroup = EpisodeGroup & { incidentId: string; placeId: number };

const timeOf = (text: string | null) => (text ? Date.parse(text) : undefined);

/** Reads the times and places of many incidents, and none of their text. */
export class IncidentScan extends Table {
  /** By incident, its episodes in sight. Those that opened and closed together travel as one row. */
  async episodesOf(
    sight: Sight,
    incidentIds: readonly string[],
  ): Promise<Map<string, [PlacedGroup, ...PlacedGroup[]]>> {
    if (incidentIds.length === 0) return new Map();
    const alike = ["incident_id", "opened_at", "closed_at", "ending", "state_after"] as const;
    const rows = await this.db
      .selectFrom("episodes")
      .select([...alike, sql<string>`string_agg(cast(place_id as text), ',')`.as("place_ids")])
      .where("incident_id", "in", incidentIds)
      .where(sight.holds("place_id"))
      .groupBy(alike)
      .execute();
    const groups = rows.map((row) => {
      const ids = row.place_ids
        .split(",")
        .map(Number)
        .sort((a, b) => a - b);
      const places = ([] as Place[]).concat(...ids.map((id) => sight.placesOf(id)));
      const times = { openedAt: Date.parse(row.opened_at), closed: closedOf(row) };
      return { ...times, places, incidentId: row.incident_id, placeId: ids[0] ?? 0 };
    });
    return groupById(groups, ({ incidentId }) => incidentId);
  }

  /** The incidents with episodes in sight that were open at some time in the period, in slices and without advisories. */
  async *during(sight: Sight, period: Interval): AsyncGenerator<ReportedIncident[]> {
    const candidates = this.db
      .selectFrom("incidents")
      .select(COLUMNS)
      // The severity is a literal, because only then does it select the partial index incidents_to_report.
      .where("severity", "<>", sql.lit("info"))
      .where("opened_at", "<", instant(period.to))
      .where(sql<boolean>`(place_id is null or ${sight.holds("place_id")})`);
    // The open ones come first, so that one which closes meanwhile is neither missed nor counted twice.
    const open = await candidates.where("closed_at", "is", null).execute();
    for (let start = 0; start < open.length; start += SLICE)
      yield await this.withEpisodes(open.slice(start, start + SLICE), sight, period);
    const wereOpen = new Set(open.map(({ id }) => id));
    let after: Pick<Row, "closed_at" | "id"> | undefined = { closed_at: instant(period.from + 1), id: "" };
    while (after) {
      const later = candidates.where(sql<boolean>`(closed_at, id) > (${after.closed_at}, ${after.id})`);
      const rows: Row[] = await later.orderBy("closed_at").orderBy("id").limit(SLICE).execute();
      yield await this.withEpisodes(
        rows.filter(({ id }) => !wereOpen.has(id)),
        sight,
        period,
      );
      after = rows[SLICE - 1];
    }
  }

  /** An incident with one row of episodes repeats all that a report needs of it. */
  private async withEpisodes(rows: readonly Row[], sight: Sight, { from, to }: Interval): Promise<ReportedIncident[]> {
    const ofSeveral = await this.episodesOf(
      sight,
      rows.flatMap(({ id, place_id }) => (place_id === null ? id : [])),
    );
    const overlaps = ({ openedAt, closed }: EpisodeGroup) => openedAt < to && (!closed || closed.at > from);
    const episodesOf = (row: Row): EpisodeGroup[] =>
      row.place_id === null
        ? (ofSeveral.get(row.id)?.filter(overlaps) ?? [])
        : [{ places: sight.placesOf(row.place_id), openedAt: timeOf(row.opened_at) ?? 0, closed: closedOf(row) }];
    return rows
      .map((row) => ({
        rule: row.rule,
        beganAt: timeOf(row.began_at),
        stuckAt: timeOf(row.stuck_at),
        episodes: episodesOf(row),
      }))
      .filter(({ episodes }) => episodes.length > 0);
  }
}
