import { refusal } from "@/lib/api/problem";
import type { TimelineQuery, TimelineResult } from "@/lib/api/timeline";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import { observationOfAction } from "@/lib/history/action";
import { observationOfChange } from "@/lib/history/change";
import { observationsOfEpisode } from "@/lib/history/episode";
import { pastOf, warningsOfCluster } from "@/lib/history/objects";
import { parseCursor, timelineOf } from "@/lib/history/timeline";
import { latest } from "@/lib/kube/time";
import { scopeAction } from "@/server/auth/scope/plans";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { placeOf, type HistoryContext } from "./context";
import { changesOf } from "./read-changes";
import { scopeEpisode } from "./scope-episode";

/** The most rows read from each table. Several rows may become one entry, so this is well above the largest page. */
const MOST_ROWS = 2000;
const END_OF_TIME = Date.UTC(9999, 0);

export async function readTimeline(
  context: HistoryContext,
  scope: Scope,
  query: TimelineQuery,
): Promise<TimelineResult> {
  const { fleet, store } = context;
  const { managementCluster, namespace, name, type, routine, limit, cursor } = query;
  const reader = fleet.diagnosis.reader(managementCluster);
  if (!reader || !scope.knows(managementCluster))
    throw refusal(404, "Not found", `Refloat watches no management cluster called ${managementCluster}.`);
  const after = cursor === undefined ? undefined : parseCursor(cursor);
  if (!scope.sees(managementCluster, namespace)) return timelineOf([], { limit });
  const upTo = after?.at ?? END_OF_TIME;
  const place = placeOf(fleet, query);

  const [observed, episodes, actions, changes] = await Promise.all([
    store.observations.newest(place, upTo, MOST_ROWS, type, routine),
    store.episodes.newest(place, upTo, MOST_ROWS),
    store.audit.ofCluster(query, MOST_ROWS),
    (type ?? "change") === "change" ? changesOf(context, query, { since: 0, until: upTo, limit: MOST_ROWS }) : [],
  ]);
  const cluster = readClusterOrParts(reader, namespace, name);
  const past = cluster?.resources.flatMap(pastOf) ?? [];
  const live = cluster && (type ?? "event") === "event" ? warningsOfCluster(cluster, upTo, MOST_ROWS) : undefined;
  const filter = new ScopeFilter(scope, fleet.sources);
  const isInScope = ({ object }: { object: string }) => scope.seesObject(managementCluster, object);
  return timelineOf(
    [
      ...[...observed, ...changes.map(observationOfChange), ...past, ...(live?.warnings ?? [])].filter(isInScope),
      ...episodes.flatMap((episode) => observationsOfEpisode(scopeEpisode(filter, episode))),
      ...actions
        .filter(
          (action) => action.inMemory === place.inMemory && scope.seesObject(action.managementCluster, action.object),
        )
        .map((action) => observationOfAction(scopeAction(filter, action))),
    ],
    {
      type,
      routine,
      limit,
      after,
      completeFrom: latest([observed[MOST_ROWS - 1]?.at, episodes[MOST_ROWS - 1]?.closed?.at, live?.completeFrom]),
    },
  );
}
