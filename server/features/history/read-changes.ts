import type { Change, ChangesQuery, ChangesResult } from "@/lib/api/changes";
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import {
  lastOfEach,
  preceding,
  sharedObjectsIn,
  startOf,
  windowBefore,
  type Start,
} from "@/lib/history/changes/related";
import type { Interval } from "@/lib/history/incidents/intervals";
import { memoize } from "@/lib/kube/memoize";
import { selectorMatcher } from "@/lib/kube/selector";
import { days } from "@/lib/kube/time";
import type { Scope } from "@/server/auth/scope/scope";
import type { Context } from "@/server/features/operation";
import { pageWithin } from "./paging";
import { scopeChanges } from "./scope";
import { ChangeSearch, type ChangeSource, type Concern } from "./tables/change-search";

/** Of a cause that holds up many clusters, a few show which class and providers they share. */
const SAMPLED_CLUSTERS = 10;
const SEARCHED_DURING = 200;
const MOST_DURING = 20;

type UsedBy = (id: ClusterId) => string[];

/** Tells which shared objects each cluster uses. Use it for one request. */
function usageIn({ fleet }: Context): UsedBy {
  const sharedIn = memoize((managementCluster: string) => {
    const reader = fleet.diagnosis.reader(managementCluster);
    return reader ? sharedObjectsIn(reader) : () => [];
  });
  return ({ managementCluster, namespace, name }) => sharedIn(managementCluster)(namespace, name);
}

export const usedBy = (context: Context, id: ClusterId): string[] => usageIn(context)(id);

async function changesBefore({ store }: Context, start: Start, concerning: Concern): Promise<Change[]> {
  const sources = [{ managementCluster: concerning.managementCluster, concerning }];
  return preceding(await store.table(ChangeSearch).find({ sources, ...windowBefore(start) }), start);
}

export const changesBeforeRollout = (context: Context, id: ClusterId, startedAt: number): Promise<Change[]> =>
  changesBefore(context, { earliest: startedAt, latest: startedAt }, { ...id, used: usedBy(context, id) });

type Cause = Pick<Finding, "managementCluster" | "object" | "clusters">;

/** What one cluster's owner changed says nothing about a cause that holds up several, so that gets only what they share. */
function concernOf({ managementCluster, object, clusters }: Cause, usage: UsedBy): Concern {
  const sample = clusters.slice(0, SAMPLED_CLUSTERS).map((cluster) => clusterIdOf(managementCluster, cluster));
  const [first = [], ...others] = sample.map(usage);
  const usedByAll = first.filter((used) => others.every((list) => list.includes(used)));
  const own = clusterIdOf(managementCluster, clusters.length === 1 ? clusters[0] : undefined);
  return { ...own, used: [object, ...usedByAll] };
}

export const changesBeforeFinding = (context: Context, finding: Finding, openedAt: number): Promise<Change[]> =>
  changesBefore(context, startOf(finding, openedAt), concernOf(finding, usageIn(context)));

/** For each cause the newest of its time, among which is the one that mended the fault, if a change did. */
export async function changesDuring(context: Context, causes: readonly (Cause & Interval)[]): Promise<Change[][]> {
  const usage = usageIn(context);
  const concerns = causes.map(({ from, to, ...cause }) => ({ ...concernOf(cause, usage), from, to }));
  const found = await context.store.table(ChangeSearch).newestOfEach(concerns, SEARCHED_DURING);
  return found.map((changes) => lastOfEach(changes, MOST_DURING));
}

/** What a scope may see of one management cluster's changes. */
export async function changesInScope({ store }: Context, scope: Scope, name: string): Promise<ChangeSource> {
  if (scope.seesAllOf(name)) return { managementCluster: name };
  const namespaces = await store.table(ChangeSearch).namespacesIn(name);
  return { managementCluster: name, homes: namespaces.filter((namespace) => scope.sees(name, namespace)) };
}

/** By the labels that the clusters have now. A change of any other cluster, or of none, has no labels. */
function selectionIn({ fleet }: Context, managementCluster: string, labelSelector: string): ChangeSource["selection"] {
  const isSelected = selectorMatcher(labelSelector);
  const isInverted = isSelected();
  const clusters = fleet.diagnosis
    .clusters()
    .filter((cluster) => cluster.managementCluster === managementCluster && isSelected(cluster.labels) !== isInverted);
  return { clusters: clusters.map(({ namespace, name }) => `${namespace}/${name}`), isInverted };
}

export async function readChanges(context: Context, scope: Scope, query: ChangesQuery): Promise<ChangesResult> {
  const { cluster, namespace, labelSelector } = query;
  const names = context.fleet.sources.map(({ name }) => name);
  const sources: ChangeSource[] = [];
  for (const name of names.filter((it) => scope.knows(it) && (query.managementCluster ?? it) === it)) {
    const id = clusterIdOf(name, cluster);
    // What a cluster shares would show a tenant which class another tenant's cluster uses.
    if (cluster && !scope.sees(name, id.namespace)) continue;
    sources.push({
      ...(await changesInScope(context, scope, name)),
      namespace,
      concerning: cluster ? { ...id, used: usedBy(context, id) } : undefined,
      selection: labelSelector ? selectionIn(context, name, labelSelector) : undefined,
    });
  }

  const until = query.until ? Date.parse(query.until) : Date.now();
  const filter = { sources, since: query.since ? Date.parse(query.since) : until - days(1), until };
  const search = context.store.table(ChangeSearch);
  const total = await search.count(filter);
  const { offset, limit, nextCursor } = pageWithin(total, query);
  const changes = limit > 0 ? await search.find(filter, limit, offset) : [];
  // During a rolling upgrade an earlier release may store a provider's change without marking it as one.
  return { changes: scopeChanges(scope, changes), total, nextCursor };
}
