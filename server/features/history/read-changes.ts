import type { Change, ChangesQuery, ChangesResult } from "@/lib/api/changes";
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { compareText } from "@/lib/api/words";
import { preceding, sharedObjectsOf, windowBefore, type Start } from "@/lib/history/changes/related";
import { parseDisplayName } from "@/lib/kube/identity";
import { selectorMatcher } from "@/lib/kube/selector";
import { days } from "@/lib/kube/time";
import { page } from "@/lib/lists/paging";
import type { Scope } from "@/server/auth/scope/scope";
import type { Context } from "@/server/features/operation";
import { scopeChanges } from "./scope";
import { tooMuchHistory } from "./tables/episode-search";
import { ChangeSearch, type ChangeWindow } from "./tables/observations";

const MOST_ROWS = 20_000;
/** Of a cause that holds up many clusters, a few show which class and providers they share. */
const SAMPLED_CLUSTERS = 10;

const newestFirst = (a: Change, b: Change): number => compareText(b.at, a.at);

function usedBy({ fleet }: Context, { managementCluster, namespace, name }: ClusterId): string[] {
  const reader = fleet.diagnosis.reader(managementCluster);
  return reader ? sharedObjectsOf(reader, namespace, name) : [];
}

/** The changes of one cluster and of the objects that it uses, newest first. Without a name, only the latter. */
export async function changesOf(
  context: Context,
  id: ClusterId,
  { limit = MOST_ROWS, ...times }: Omit<ChangeWindow, "limit"> & Partial<ChangeWindow>,
  used = usedBy(context, id),
): Promise<Change[]> {
  const changes = context.store.table(ChangeSearch);
  const window = { ...times, limit };
  const own = id.name ? await changes.ofCluster(id, window) : [];
  // Controllers delete a cluster's old templates all the time. That matters only while something still names them.
  const all = [
    ...own.filter(({ operation }) => operation === "update"),
    ...(await changes.ofObjects(id.managementCluster, used, window)),
  ];
  return [...new Map(all.map((change) => [change.id, change])).values()].sort(newestFirst);
}

export async function changesBeforeRollout(context: Context, id: ClusterId, startedAt: number): Promise<Change[]> {
  const start = { earliest: startedAt, latest: startedAt };
  return preceding(await changesOf(context, id, windowBefore(start)), start);
}

/** What one cluster's owner changed says nothing about a cause that holds up several, so that gets only what they share. */
export async function changesBeforeFinding(context: Context, finding: Finding, openedAt: number): Promise<Change[]> {
  const { managementCluster, object, clusters, since, sinceIsLowerBound } = finding;
  const start: Start = { earliest: Date.parse(since), latest: sinceIsLowerBound ? openedAt : Date.parse(since) };
  const sample = clusters.slice(0, SAMPLED_CLUSTERS).map((cluster) => clusterIdOf(managementCluster, cluster));
  const [first = [], ...others] = sample.map((id) => usedBy(context, id));
  const usedByAll = first.filter((used) => others.every((list) => list.includes(used)));
  const own = clusterIdOf(managementCluster, clusters.length === 1 ? clusters[0] : undefined);
  return preceding(await changesOf(context, own, windowBefore(start), [object, ...usedByAll]), start);
}

export async function readChanges(context: Context, scope: Scope, query: ChangesQuery): Promise<ChangesResult> {
  const { fleet, store } = context;
  const until = query.until ? Date.parse(query.until) : Date.now();
  const window = { since: query.since ? Date.parse(query.since) : until - days(1), until, limit: MOST_ROWS + 1 };
  const names = fleet.sources.map(({ name }) => name);
  const found: Change[] = [];
  for (const name of names.filter((it) => scope.knows(it) && (query.managementCluster ?? it) === it)) {
    const id = clusterIdOf(name, query.cluster);
    // What a cluster shares would show a tenant which class another tenant's cluster uses.
    if (query.cluster && !scope.sees(name, id.namespace)) continue;
    const isWanted = (namespace: string) => scope.sees(name, namespace) && (query.namespace ?? namespace) === namespace;
    const changes = query.cluster
      ? await changesOf(context, id, window)
      : await store.table(ChangeSearch).ofNamespaces(name, isWanted, window);
    if (changes.length > MOST_ROWS) throw tooMuchHistory(MOST_ROWS, "changes");
    found.push(...scopeChanges(scope, changes));
  }

  const isSelected = selectorMatcher(query.labelSelector);
  const labelsOf = ({ managementCluster, cluster }: Change) =>
    fleet.diagnosis.cluster(clusterIdOf(managementCluster, cluster))?.summary?.labels;
  const matching = found
    .filter(({ object }) => query.namespace === undefined || parseDisplayName(object)?.namespace === query.namespace)
    .filter((change) => isSelected(labelsOf(change)))
    .sort(newestFirst);
  const { rows, total, nextCursor } = page(matching, query);
  return { changes: rows, total, nextCursor };
}
