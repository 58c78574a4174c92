import { sql, type RawBuilder, type SelectQueryBuilder } from "kysely";
import type { IncidentFilter } from "@/lib/api/incidents";
import { days } from "@/lib/kube/time";
import { instant, type Tables } from "@/server/store/schema";
import { Table, unindexed } from "@/server/store/table";
import { IS_OPEN, URGENCY } from "./incident-index";
import type { Sight } from "./sight";

export interface Search extends Pick<IncidentFilter, "since" | "until" | "state" | "rule" | "severity" | "findingId"> {
  visible: Sight;
  /** An incident needs an episode in one of these visible places. */
  wanted: Sight;
  /** No episode is hidden from this caller, so an incident's own times are theirs. */
  seesAll: boolean;
  withoutAdvisories?: boolean;
}

/** The condition for the times and the state of a search. It needs the columns severity, opened_at and closed_at. */
function wasOpen({ since, until, state }: Search): RawBuilder<boolean> {
  const conditions = [sql`1 = 1`];
  if (until) conditions.push(sql`opened_at <= ${instant(Date.parse(until))}`);
  if (since) conditions.push(sql`(closed_at is null or closed_at >= ${instant(Date.parse(since))})`);
  if (state) conditions.push(state === "closed" ? sql`closed_at is not null` : IS_OPEN);
  return sql`${sql.join(conditions, sql` and `)}`;
}

const isEverything = ({ seesAll, wanted }: Search): boolean => seesAll && wanted.hasAll;

/** The condition that `place_id` names a wanted place. */
const hasWantedPlace = (search: Search, lookUp = false): RawBuilder<boolean> =>
  isEverything(search) ? sql`${unindexed("place_id", "integer")} is not null` : search.wanted.holds("place_id", lookUp);

/** The condition for the rule and the severity of a search. */
function isOfKind({ rule, severity, withoutAdvisories }: Search): RawBuilder<boolean> {
  const conditions = [sql`1 = 1`];
  if (rule !== undefined) conditions.push(sql`rule = ${rule}`);
  if (severity) conditions.push(sql`severity = ${severity}`);
  if (withoutAdvisories) conditions.push(sql`severity <> 'info'`);
  return sql`${sql.join(conditions, sql` and `)}`;
}

/** A clock that is set back can make an episode close before it opened. */
const MOST_SKEW = days(1);

/** With few places, `+ 0` hides the index incidents_by_urgency, all of which PostgreSQL would search for their rows. */
const orderOf = ({ wanted }: Search) =>
  sql`order by ${URGENCY} ${sql.raw(wanted.hasFew ? "+ 0" : "")}, opened_at desc, id`;

const COLUMNS = ["id", "rule", "severity", "opened_at", "closed_at"] as const;

type Incidents = SelectQueryBuilder<Tables, "incidents", Pick<Tables["incidents"], (typeof COLUMNS)[number]>>;

/**
 * Steps through incidents_by_rule from one rule to the next, so that a time becomes one range for each rule.
 * A subquery runs once for each of them. For a join, PostgreSQL would read the whole index.
 */
const countedRuleByRule = (part: Incidents) => sql`
  select name as rule, (select count(*) from ${part} as part where rule = name) as total from (
    with recursive rules (name) as (
      select min(rule) from incidents
      union all select (select min(rule) from incidents where rule > name) from rules where name is not null
    ) select name from rules
  ) as rules`;

/** Filters, counts and pages incidents. A tenant's incident opens and closes with the episodes that they see. */
export class IncidentSearch extends Table {
  /** In one statement, so that an incident which closes meanwhile counts once. */
  async countByRule(search: Search): Promise<Map<string, number>> {
    const { rows } = await sql<{ rule: string; total: unknown }>`
      select rule, sum(total) as total from (${sql.join(this.counts(search), sql` union all `)}) as parts
      group by rule having sum(total) > 0`.execute(this.db);
    return new Map(rows.map(({ rule, total }) => [rule, Number(total)]));
  }

  /** Open ones first, by severity, and otherwise the newest first. */
  async page(search: Search, offset: number, limit: number) {
    const order = orderOf(search);
    const firsts = this.matching(await this.backToPage(search, offset + limit)).map(
      (part) => sql`select * from (select * from ${part} as part ${order} limit ${offset + limit}) as head`,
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

  /**
   * An incident with several rows of episodes is costly to match. The others alone tell how far back the first `length`
   * matches reach at most, and whatever had closed well before then cannot be among them.
   */
  private async backToPage(search: Search, length: number): Promise<Search> {
    if (isEverything(search) || search.findingId !== undefined || length < 1) return search;
    const { rows } = await sql<Pick<Tables["incidents"], "opened_at" | "closed_at">>`
      select opened_at, closed_at from ${this.singles(search)} as part ${orderOf(search)} limit 1 offset ${length - 1}`.execute(
      this.db,
    );
    const [last] = rows;
    if (!last?.opened_at || !last.closed_at) return search;
    const reach = Date.parse(last.opened_at) - MOST_SKEW;
    return search.since && Date.parse(search.since) > reach ? search : { ...search, since: instant(reach) };
  }

  /** Queries of a rule and a total, which add up to the incidents that match. */
  private counts(search: Search): RawBuilder<unknown>[] {
    const { since, until, state, findingId, wanted } = search;
    const counted = (part: Incidents) => sql`select rule, count(*) as total from ${part} as part group by rule`;
    const isOfAnyTime = !since && !until;
    if (findingId !== undefined || (wanted.hasFew && !isOfAnyTime)) return this.matching(search).map(counted);

    // Incidents with one row of episodes are the most by far, so none is read that closed before the wanted time.
    const singles = this.singles({ ...search, since: undefined }, false);
    const open = countedRuleByRule(singles.where("closed_at", "is", null));
    const closed = isOfAnyTime
      ? sql`select rule, sum(total) as total from incident_counts
          where ${isOfKind(search)} and ${hasWantedPlace(search)} group by rule`
      : countedRuleByRule(singles.where("closed_at", ">=", since ? instant(Date.parse(since)) : ""));
    // Without a time or a state to match, it does not matter when the caller's own episodes opened and closed.
    const shared = counted(isOfAnyTime && !state ? this.inWantedPlaces(search) : this.shared(search));
    if (!state) return [open, closed, shared];
    return [state === "closed" ? closed : open, shared];
  }

  /** Queries whose rows together are the incidents that match. */
  private matching(search: Search): Incidents[] {
    return isEverything(search) ? [this.candidates(search)] : [this.singles(search), this.shared(search)];
  }

  /** The incidents that match by their overall times, in any place. */
  private candidates(search: Search): Incidents {
    const { state, findingId } = search;
    let query = this.db.selectFrom("incidents").select(COLUMNS).where(wasOpen(search)).where(isOfKind(search));
    if (findingId !== undefined) query = query.where("finding_id", "=", findingId);
    if (state === "unacknowledged") query = query.where("acknowledged_by", "is", null);
    return query;
  }

  /** The matches that have one row of episodes. */
  private singles(search: Search, lookUp = !search.findingId && search.wanted.hasFew): Incidents {
    return this.candidates(search).where(hasWantedPlace(search, lookUp));
  }

  /** The matches that have several rows of episodes. */
  private shared(search: Search): Incidents {
    return search.seesAll ? this.inWantedPlaces(search) : this.withSeenTimes(search);
  }

  private sharedCandidates(search: Search): Incidents {
    const placeId = search.findingId ? unindexed("place_id", "integer") : sql.ref("place_id");
    return this.candidates(search).where(placeId, "is", null);
  }

  private inWantedPlaces(search: Search): Incidents {
    const { wanted } = search;
    const candidates = this.sharedCandidates(search);
    if (isEverything(search)) return candidates;
    const episodes = sql`select incident_id from episodes where ${wanted.holds("place_id", wanted.hasFew)}`;
    return candidates.where(
      wanted.hasFew
        ? sql<boolean>`id in (${episodes})`
        : sql<boolean>`exists (${episodes} and incident_id = incidents.id)`,
    );
  }

  private withSeenTimes(search: Search): Incidents {
    const { visible, wanted, findingId, state } = search;
    // What a caller sees of an incident lies within its whole life, but may have closed while the rest is open.
    const candidates = this.sharedCandidates({ ...search, state: state === "closed" ? undefined : state });
    const lookUp = !findingId && visible.hasFew;
    // SQLite joins in the order of a cross join.
    const tables = [sql`${candidates} as incident`, sql`episodes as episode`];
    const isWanted = wanted.size < visible.size ? wanted.holds("episode.place_id") : sql`1 = 1`;
    const seen = sql<Tables["incidents"]>`(
      select incident.id, min(rule) as rule, min(severity) as severity, min(episode.opened_at) as opened_at,
        case when count(episode.closed_at) = count(*) then max(episode.closed_at) end as closed_at
      from ${sql.join(lookUp ? tables.toReversed() : tables, sql` cross join `)}
      where episode.incident_id = incident.id and ${visible.holds("episode.place_id", lookUp)}
      group by incident.id
      having count(*) filter (where ${isWanted}) > 0)`;
    return this.db.selectFrom(seen.as("incidents")).select(COLUMNS).where(wasOpen(search));
  }
}
