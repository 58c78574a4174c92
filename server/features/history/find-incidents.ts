import type { Incident, IncidentFilter, IncidentsQuery, IncidentsResult } from "@/lib/api/incidents";
import type { EpisodePlace } from "@/lib/history/episode";
import { incidentOf, lastEpisode, lastSummary } from "@/lib/history/incidents/incident";
import type { Interval } from "@/lib/history/incidents/intervals";
import { selectorMatcher } from "@/lib/kube/selector";
import { timestamp } from "@/lib/kube/time";
import { matches } from "@/lib/lists/paging";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Context } from "@/server/features/operation";
import type { Fleet } from "@/server/fleet/fleet";
import { inBatches } from "@/server/store/table";
import { MOST_IN_ONE_ANSWER, pageWithin } from "./paging";
import { scopeEpisode, scopeIncident } from "./scope";
import { IncidentScan } from "./tables/incident-scan";
import { IncidentSearch, type Search } from "./tables/incident-search";
import { IncidentTable } from "./tables/incidents";
import { Places, type Place } from "./tables/places";
import { Sight } from "./tables/sight";

/**
 * An episode or its place as a scope sees it, or none. One of a hidden cluster still counts for whoever sees the cause,
 * such as the owner of a shared ClusterClass, but as if it held up no cluster.
 */
export function asSeen<Row extends EpisodePlace>(
  fleet: Fleet,
  scope: Scope,
  row: Row,
  { managementCluster, namespace, home }: Place["cause"],
): Row | undefined {
  if (row.name !== "" && scope.sees(row.managementCluster, row.namespace)) {
    // An earlier release stored no labels, so its episodes go by those that the cluster has now.
    return row.labels ? row : { ...row, labels: fleet.diagnosis.cluster(row)?.summary?.labels };
  }
  return scope.sees(managementCluster, home)
    ? { ...row, managementCluster, namespace, name: "", labels: {} }
    : undefined;
}

type Filter = IncidentFilter & Pick<Search, "withoutAdvisories">;

/** Searches the incidents of one scope. It knows the places that were stored when it was made, so use it for one request. */
export class IncidentFinder {
  private readonly table: IncidentSearch;

  private constructor(
    private readonly context: Context,
    private readonly scope: Scope,
    private readonly sight: Sight,
  ) {
    this.table = context.store.table(IncidentSearch);
  }

  static async for(context: Context, scope: Scope): Promise<IncidentFinder> {
    const stored = await context.store.table(Places).all();
    const visible = new Map<number, Place>();
    for (const [id, place] of stored.places) {
      const seen = asSeen(context.fleet, scope, place, place.cause);
      if (seen) visible.set(id, seen);
    }
    return new IncidentFinder(context, scope, new Sight(stored, visible));
  }

  countByRule(filter: Filter): Promise<Map<string, number>> {
    return this.table.countByRule(this.searchFor(filter));
  }

  /** Their ids and times. Open ones come first, by severity, and otherwise the newest. */
  find(filter: Filter, limit: number, offset = 0) {
    return this.table.page(this.searchFor(filter), offset, limit);
  }

  /** The same, in full. */
  async list(filter: Filter, limit: number, offset = 0): Promise<Incident[]> {
    const { store, fleet } = this.context;
    const scoping = new ScopeFilter(this.scope, fleet.sources);
    const incidents: Incident[] = [];
    await inBatches(await this.find(filter, limit, offset), async (found) => {
      const ids = found.map(({ id }) => id);
      const stored = await store.table(IncidentTable).byIds(ids);
      const episodes = await store.table(IncidentScan).episodesOf(this.sight, ids);
      const worded = await store.table(IncidentTable).latestIn([...episodes.values()].map(lastEpisode));
      for (const id of ids) {
        const [facts, groups, last] = [stored.get(id), episodes.get(id), worded.get(id)];
        if (!facts || !groups || !last) continue;
        const summary = lastSummary(scopeEpisode(scoping, last));
        const { managementCluster } = groups[0].places[0] ?? last;
        incidents.push(incidentOf(scopeIncident(scoping, facts, managementCluster), summary, groups));
      }
    });
    return incidents;
  }

  /** What a report needs of the incidents of a period, in slices. */
  during(period: Interval, filter: Pick<Filter, "managementCluster" | "labelSelector">) {
    return this.context.store.table(IncidentScan).during(this.searchFor(filter).wanted, period);
  }

  private searchFor(filter: Filter): Search {
    const { cluster, labelSelector } = filter;
    const isSelected = selectorMatcher(labelSelector);
    const isWanted = (place: Place) =>
      (cluster === undefined || cluster === `${place.namespace}/${place.name}`) &&
      matches(place, filter, "managementCluster", "namespace") &&
      (!labelSelector || isSelected(place.labels));
    const seesAll = this.scope.seesEverything && this.sight.hasAll;
    return { ...filter, visible: this.sight, wanted: this.sight.narrowedTo(isWanted), seesAll };
  }
}

export const sumOf = (totals: ReadonlyMap<string, number>): number => [...totals.values()].reduce((a, b) => a + b, 0);

export async function readIncidents(context: Context, scope: Scope, query: IncidentsQuery): Promise<IncidentsResult> {
  const finder = await IncidentFinder.for(context, scope);
  const byRule = await finder.countByRule({ ...query, rule: undefined });
  const total = query.rule === undefined ? sumOf(byRule) : (byRule.get(query.rule) ?? 0);
  const { offset, limit, nextCursor } = pageWithin(total, query);
  const incidents = limit > 0 ? await finder.list(query, limit, offset) : [];
  return { incidents, total, nextCursor, rules: [...byRule.keys()].sort() };
}

/** The id of the incident that an alert meant, which names a finding and perhaps when its fault began. */
export async function incidentOfAlert(context: Context, scope: Scope, findingId: string, began?: number) {
  const finder = await IncidentFinder.for(context, scope);
  if (began === undefined) return (await finder.find({ findingId }, 1))[0]?.id;
  const outlasting = await finder.find({ findingId, since: timestamp(began) }, MOST_IN_ONE_ANSWER);
  const ids = outlasting.sort((a, b) => b.openedAt - a.openedAt).map(({ id }) => id);
  const stored = await context.store.table(IncidentTable).byIds(ids);
  const hasThatStart = (id: string) => {
    const finding = stored.get(id)?.finding;
    return finding && !finding.sinceIsLowerBound && Date.parse(finding.since) === began;
  };
  // A fault's start can move as Machines join or leave it. The first incident that outlasted the start is then it.
  return ids.find(hasThatStart) ?? ids.at(-1);
}
