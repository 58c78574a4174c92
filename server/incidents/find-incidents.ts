import type { Incident, IncidentFilter, IncidentsQuery, IncidentsResult } from "@/lib/api/incidents";
import { SEVERITIES } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { groupById } from "@/lib/diagnosis/finding";
import type { EpisodeRow } from "@/lib/incidents/episode-row";
import { incidentOf, lifetimeOf, type Lifetime } from "@/lib/incidents/incident";
import { selectorMatcher } from "@/lib/kube/selector";
import { matches, page } from "@/lib/views/paging";
import { scopeIncident } from "@/server/auth/scope/incidents";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Fleet } from "@/server/fleet/fleet";
import type { HistoryPlace } from "@/server/store/history-place";
import type { IncidentContext } from "./context";

type Context = Pick<IncidentContext, "fleet" | "store">;

/** An episode that holds up no cluster belongs to whoever sees its cause. */
export const seesEpisode = (fleet: Fleet, scope: Scope, place: HistoryPlace, cause: EpisodeRow["cause"]): boolean =>
  fleet.isInMemory(place.managementCluster) === place.inMemory &&
  (place.name === ""
    ? scope.seesObject(cause.managementCluster, cause.object)
    : scope.sees(place.managementCluster, place.namespace));

/** An earlier release stored no labels, so its episodes go by those that the cluster has now. */
export const withLabels = <Row extends Pick<EpisodeRow, "managementCluster" | "namespace" | "name" | "labels">>(
  fleet: Fleet,
  row: Row,
): Row => (row.labels ? row : { ...row, labels: fleet.diagnosis.cluster(row)?.summary?.labels });

/** Whether an episode is in the place, and has the labels, that a filter asks for. */
export function placeMatcher(filter: IncidentFilter): (row: EpisodeRow) => boolean {
  const isSelected = selectorMatcher(filter.labelSelector);
  return (row) =>
    matches({ ...row, cluster: `${row.namespace}/${row.name}` }, filter, "managementCluster", "namespace", "cluster") &&
    (!filter.labelSelector || (row.name !== "" && isSelected(row.labels)));
}

/** The episodes in scope of each incident that may match. */
export async function episodeRows({ fleet, store }: Context, scope: Scope, filter: IncidentFilter) {
  const rows = await store.episodeSearch.find(filter);
  return rows.filter((row) => seesEpisode(fleet, scope, row, row.cause)).map((row) => withLabels(fleet, row));
}

function passes(filter: IncidentFilter, first: EpisodeRow, { openedAt, closed }: Lifetime): boolean {
  const { since, until, state } = filter;
  const states = { open: !closed, unacknowledged: !closed && !first.isAcknowledged, closed: closed !== undefined };
  return (
    matches(first, filter, "severity") &&
    (!state || states[state]) &&
    (!since || !closed || closed.at >= Date.parse(since)) &&
    (!until || openedAt <= Date.parse(until))
  );
}

const urgencyOf = ({ rows: [first], closed }: Lifetime & { rows: [EpisodeRow, ...EpisodeRow[]] }): number =>
  closed ? SEVERITIES.length : SEVERITIES.indexOf(first.severity);

/** Open ones first, by severity, and otherwise the newest first. A tenant's incident opens and closes with their own clusters. */
export async function findIncidents(context: Context, scope: Scope, filter: Omit<IncidentFilter, "rule">) {
  const isInPlace = placeMatcher(filter);
  return [...groupById(await episodeRows(context, scope, filter), ({ incidentId }) => incidentId)]
    .map(([id, rows]) => ({ id, rows, ...lifetimeOf(rows) }))
    .filter((found) => found.rows.some(isInPlace) && passes(filter, found.rows[0], found))
    .sort((a, b) => urgencyOf(a) - urgencyOf(b) || b.openedAt - a.openedAt || compareText(a.id, b.id));
}

export async function listIncidents(context: Context, scope: Scope, query: IncidentsQuery): Promise<IncidentsResult> {
  const ofAnyRule = await findIncidents(context, scope, query);
  const matching = ofAnyRule.filter(({ rows }) => matches(rows[0], query, "rule"));
  const { rows: found, total, nextCursor } = page(matching, query);
  const stored = await context.store.incidents.byIds(found.map(({ id }) => id));
  const filter = new ScopeFilter(scope, context.fleet.sources);
  const incidents = found.flatMap(({ id, rows }): Incident[] => {
    const facts = stored.get(id);
    return facts ? [incidentOf(scopeIncident(filter, facts, rows[0].managementCluster), rows)] : [];
  });
  const rules = [...new Set(ofAnyRule.map(({ rows }) => rows[0].rule))].sort();
  return { incidents, total, nextCursor, rules };
}
