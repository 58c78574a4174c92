import type { ClusterId } from "@/lib/api/clusters";
import type { Incident, IncidentFilter, IncidentsQuery, IncidentsResult } from "@/lib/api/incidents";
import { SEVERITIES } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import {
  incidentOf,
  lastEpisode,
  lastSummary,
  lifetimeOf,
  type EpisodeRow,
  type Lifetime,
} from "@/lib/history/incidents/incident";
import { groupById } from "@/lib/kube/group-by";
import { parseDisplayName } from "@/lib/kube/identity";
import { selectorMatcher } from "@/lib/kube/selector";
import { matches, page } from "@/lib/lists/paging";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Context } from "@/server/features/operation";
import type { Fleet } from "@/server/fleet/fleet";
import { scopeEpisode, scopeIncident } from "./scope";
import { EpisodeSearch } from "./tables/episode-search";
import { IncidentTable } from "./tables/incidents";

/**
 * An episode as a scope sees it, or none. One of a hidden cluster still counts for whoever sees the cause, such as the owner
 * of a shared ClusterClass, but as if it held up no cluster.
 */
export function visibleEpisode<Row extends ClusterId & Pick<EpisodeRow, "labels">>(
  fleet: Fleet,
  scope: Scope,
  row: Row,
  cause: EpisodeRow["cause"],
): Row[] {
  if (row.name !== "" && scope.sees(row.managementCluster, row.namespace)) {
    // An earlier release stored no labels, so its episodes go by those that the cluster has now.
    return [row.labels ? row : { ...row, labels: fleet.diagnosis.cluster(row)?.summary?.labels }];
  }
  const { managementCluster, object } = cause;
  if (!scope.seesObject(managementCluster, object)) return [];
  return [{ ...row, managementCluster, namespace: parseDisplayName(object)?.namespace ?? "", name: "", labels: {} }];
}

/** Whether an episode is in the place, and has the labels, that a filter asks for. */
export function placeMatcher(filter: IncidentFilter): (row: EpisodeRow) => boolean {
  const isSelected = selectorMatcher(filter.labelSelector);
  return (row) =>
    matches({ ...row, cluster: `${row.namespace}/${row.name}` }, filter, "managementCluster", "namespace", "cluster") &&
    isSelected(row.labels);
}

/** The episodes in scope of each incident that may match. */
export async function episodeRows({ fleet, store }: Context, scope: Scope, filter: IncidentFilter) {
  const rows = await store.table(EpisodeSearch).find(filter);
  return rows.flatMap((row) => visibleEpisode(fleet, scope, row, row.cause));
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

export async function readIncidents(context: Context, scope: Scope, query: IncidentsQuery): Promise<IncidentsResult> {
  const ofAnyRule = await findIncidents(context, scope, query);
  const matching = ofAnyRule.filter(({ rows }) => matches(rows[0], query, "rule"));
  const { rows: found, total, nextCursor } = page(matching, query);
  const stored = await context.store.table(IncidentTable).byIds(found.map(({ id }) => id));
  const worded = await context.store.table(IncidentTable).episodesByIds(found.map(({ rows }) => lastEpisode(rows).id));
  const filter = new ScopeFilter(scope, context.fleet.sources);
  const incidents = found.flatMap(({ id, rows }): Incident[] => {
    const [facts, episode] = [stored.get(id), worded.get(lastEpisode(rows).id)];
    if (!facts || !episode) return [];
    const summary = lastSummary(scopeEpisode(filter, episode));
    return [incidentOf(scopeIncident(filter, facts, rows[0].managementCluster), summary, rows)];
  });
  const rules = [...new Set(ofAnyRule.map(({ rows }) => rows[0].rule))].sort();
  return { incidents, total, nextCursor, rules };
}
