import { sql, type RawBuilder, type SelectQueryBuilder } from "kysely";
import type { IncidentFilter } from "@/lib/api/incidents";
import type { EpisodeRow } from "@/lib/history/incidents/incident";
import type { Interval } from "@/lib/history/incidents/intervals";
import { instant, type Tables } from "@/server/store/schema";
import { Table, unindexed } from "@/server/store/table";
import { IS_OPEN, URGENCY, type Place } from "./incident-index";

/** The places as one caller sees them. */
export interface Sight {
  /** Of every place that was stored at the time. */
  ids: readonly number[];
  visible: ReadonlyMap<number, Place>;
  /** No episode is hidden from this caller, so an incident's own times are theirs. */
  isComplete: boolean;
}

export interface Search extends Pick<IncidentFilter, "since" | "until" | "state" | "rule" | "severity" | "findingId"> {
  sight: Sight;
  /** An incident needs an episode in one of these visible places. */
  wanted: readonly number[];
  withoutAdvisories?: boolean;
}

/** Up to a tenth of all places, looking up each is quicker than one pass through an index in the wanted order. */
const areFew = (ids: readonly number[], sight: Sight): boolean => ids.length <= sight.ids.length / 10;

/** Ids are written into the statement, because there may be more than it can have parameters. */
const listOf = (ids: readonly number[]) => sql.raw(`(${ids.length > 0 ? ids.join() : 0})`);

/** Lists these places or all others, whichever is shorter. A place that is newer than the sight never passes. */
function isAmong(column: string, ids: readonly number[], sight: Sight, lookUp = false): RawBuilder<boolean> {
  const id = lookUp ? sql.ref(column) : unindexed(column, "integer");
  if (ids.length <= sight.ids.length / 2) return sql`${id} in ${listOf(ids)}`;
  const listed = new Set(ids);
  const others = sight.ids.filter((other) => !listed.has(other));
  // PostgreSQL expects a long `not in` to pass no row, and would then sort them all.
  return sql`(${id} <= ${sql.lit(sight.ids.at(-1))} and (${id} in ${listOf(others)}) is not true)`;
}

/** On the columns severity, opened_at and closed_at. */
function wasOpen({ since, until, state }: Search): RawBuilder<boolean> {
  const conditions = [sql`1 = 1`];
  if (until) conditions.push(sql`opened_at <= ${instant(Date.parse(until))}`);
  if (since) conditions.push(sql`(closed_at is null or closed_at >= ${instant(Date.parse(since))})`);
  if (state && state !== "closed") conditions.push(IS_OPEN);
  return sql`${sql.join(conditions, sql` and `)}`;
}

const isEverything = ({ sight, wanted }: Search): boolean => sight.isComplete && wanted.length === sight.visible.size;

/** Steps through incidents_by_rule from one rule to the next. With it, a time becomes one range for each rule. */
const HAS_ANY_RULE = sql<boolean>`rule in (
  with recursive rules (name) as (
    select min(rule) from incidents
    union all select (select min(rule) from incidents where rule > name) from rules where name is not null
  ) select name from rules)`;

const COLUMNS = ["id", "rule", "severity", "opened_at", "closed_at"] as const;

type Incidents = SelectQueryBuilder<Tables, "incidents", Pick<Tables["incidents"], (typeof COLUMNS)[number]>>;

/** Filters, counts and pages incidents. A tenant's incident opens and closes with the episodes that they see. */
export class IncidentSearch extends Table {
  /** In the order of their ids. Those of another source are undefined. */
  async places(): Promise<Map<number, Place | undefined>> {
    const rows = await this.db.selectFrom("places").select(["id", "content"]).orderBy("id").execute();
    return new Map(
      rows.map(({ id, content }) => {
        const place = JSON.parse(content) as Place;
        return [id, this.keys.has(place) ? place : undefined];
      }),
    );
  }

  async countByRule(search: Search): Promise<Map<string, number>> {
    const totals = new Map<string, number>();
    for (const part of this.countable(search)) {
      const counted = part.select(({ fn }) => ["rule", fn.countAll().as("total")]).groupBy("rule");
      for (const { rule, total } of await counted.execute()) totals.set(rule, (totals.get(rule) ?? 0) + Number(total));
    }
    return totals;
  }

  /** Open ones first, by severity, and otherwise the newest first. */
  async page(search: Search, offset: number, limit: number) {
    const order = sql`order by ${URGENCY}, opened_at desc, id`;
    const firsts = this.matching(search).map(
      (part) => sql`select * from (select * from ${part.selectAll()} as part ${order} limit ${offset + limit}) as head`,
    );
    const { rows } = await sql<{ id: string; opened_at: string; closed_at: string | null }>`
      select id, opened_at, closed_at from (${sql.join(firsts, sql` union all `)}) as heads
      ${order} limit ${limit} offset ${offset}`.execute(this.db);
    return rows.map(({ id, opened_at, closed_at }) => ({
      id,
      openedAt: Date.parse(opened_at),
      closedAt: closed_at ? Date.parse(closed_at) : undefined,
    }));
  }

  /** The visible episodes of these incidents. */
  episodesOf(sight: Sight, incidentIds: readonly string[]): Promise<EpisodeRow[]> {
    return this.episodes(sight, [...sight.visible.keys()], sql`incident_id in (${sql.join(incidentIds)})`, true);
  }

  /** The episodes in these places that were open at some time in the period, without advisories. */
  episodesDuring(sight: Sight, wanted: readonly number[], { from, to }: Interval): Promise<EpisodeRow[]> {
    const overlaps = sql<boolean>`opened_at < ${instant(to)} and (closed_at is null or closed_at > ${instant(from)})`;
    return this.episodes(sight, wanted, overlaps, false);
  }

  /** The episodes of a shared cause mostly open and close together, so they travel as one row with all their places. */
  private async episodes(
    sight: Sight,
    places: readonly number[],
    condition: RawBuilder<boolean>,
    withAdvisories: boolean,
  ) {
    const alike = ["incident_id", "opened_at", "closed_at", "ending", "state_after"] as const;
    const groups = this.db
      .selectFrom("episodes")
      .select([...alike, sql<string>`string_agg(cast(place_id as text), ',')`.as("place_ids")])
      .where(condition)
      .where(isAmong("place_id", places, sight))
      .groupBy(alike);
    const rows = await this.db
      .selectFrom(groups.as("alike"))
      .innerJoin("incidents", "incidents.id", "incident_id")
      .selectAll("alike")
      .select(["rule", "severity", "began_at", "stuck_at"])
      .$if(!withAdvisories, (query) => query.where("severity", "<>", "info"))
      .execute();
    const episodes: EpisodeRow[] = [];
    for (const {
      incident_id: incidentId,
      rule,
      severity,
      closed_at,
      ending,
      opened_at,
      state_after,
      began_at,
      stuck_at,
      place_ids,
    } of rows) {
      const openedAt = Date.parse(opened_at);
      const stateAfter = state_after ?? undefined;
      const closed = closed_at && ending ? { at: Date.parse(closed_at), ending, stateAfter } : undefined;
      const beganAt = began_at ? Date.parse(began_at) : undefined;
      const stuckAt = stuck_at ? Date.parse(stuck_at) : undefined;
      for (const placeId of place_ids
        .split(",")
        .map(Number)
        .sort((a, b) => a - b)) {
        const place = sight.visible.get(placeId);
        if (!place) continue;
        episodes.push({ place, placeId, openedAt, closed, incidentId, rule, severity, beganAt, stuckAt });
      }
    }
    return episodes;
  }

  /** Without a filter by place, the incidents of a time are counted without a pass through all the older ones. */
  private countable(search: Search) {
    const { since, state, findingId } = search;
    if (!since || !isEverything(search) || findingId !== undefined || (state ?? "closed") !== "closed")
      return this.matching(search);
    return this.matching({ ...search, since: undefined }).flatMap((part) => [
      part.where(HAS_ANY_RULE).where("closed_at", "is", null),
      part.where(HAS_ANY_RULE).where("closed_at", ">=", instant(Date.parse(since))),
    ]);
  }

  /** Queries whose rows together are the incidents that match. */
  private matching(search: Search) {
    const { sight, wanted, state, findingId } = search;
    const candidates = this.candidates(search);
    const single = candidates.where(isAmong("place_id", wanted, sight, !findingId && areFew(wanted, sight)));
    const shared = candidates.where(findingId ? unindexed("place_id", "integer") : sql.ref("place_id"), "is", null);
    const parts = isEverything(search)
      ? [candidates]
      : [single, sight.isComplete ? this.inWantedPlaces(shared, search) : this.withSeenTimes(shared, search)];
    return parts.map((part) =>
      this.db.selectFrom(part.as("found")).$if(state === "closed", (query) => query.where("closed_at", "is not", null)),
    );
  }

  /** What a caller sees of an incident lies within its whole life, so its own times narrow down everyone's search. */
  private candidates(search: Search) {
    const { state, rule, severity, findingId, withoutAdvisories } = search;
    let query = this.db.selectFrom("incidents").select(COLUMNS).where(wasOpen(search));
    if (rule !== undefined) query = query.where("rule", "=", rule);
    if (severity) query = query.where("severity", "=", severity);
    if (findingId !== undefined) query = query.where("finding_id", "=", findingId);
    if (withoutAdvisories) query = query.where("severity", "<>", "info");
    if (state === "unacknowledged") query = query.where("acknowledged_by", "is", null);
    return query;
  }

  private inWantedPlaces(shared: Incidents, { sight, wanted }: Search): Incidents {
    const lookUp = areFew(wanted, sight);
    const episodes = sql`select incident_id from episodes where ${isAmong("place_id", wanted, sight, lookUp)}`;
    return shared.where(
      lookUp ? sql<boolean>`id in (${episodes})` : sql<boolean>`exists (${episodes} and incident_id = incidents.id)`,
    );
  }

  private withSeenTimes(shared: Incidents, search: Search): Incidents {
    const { sight, wanted, findingId } = search;
    const visible = [...sight.visible.keys()];
    const lookUp = !findingId && areFew(visible, sight);
    // SQLite joins in the order of a cross join.
    const tables = [sql`${shared} as incident`, sql`episodes as episode`];
    const isWanted = wanted.length < visible.length ? isAmong("episode.place_id", wanted, sight) : sql`1 = 1`;
    const seen = sql<Tables["incidents"]>`(
      select incident.id, min(rule) as rule, min(severity) as severity, min(episode.opened_at) as opened_at,
        case when count(episode.closed_at) = count(*) then max(episode.closed_at) end as closed_at
      from ${sql.join(lookUp ? tables.toReversed() : tables, sql` cross join `)}
      where episode.incident_id = incident.id and ${isAmong("episode.place_id", visible, sight, lookUp)}
      group by incident.id
      having count(*) filter (where ${isWanted}) > 0)`;
    return this.db.selectFrom(seen.as("incidents")).select(COLUMNS).where(wasOpen(search));
  }
}
