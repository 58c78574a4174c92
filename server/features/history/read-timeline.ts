import type { TimelineQuery, TimelineResult } from "@/lib/api/changes";
import { refusal } from "@/lib/api/problem";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import { observationsOfEpisode } from "@/lib/history/episode";
import { pastOf, warningsOfCluster } from "@/lib/history/objects";
import { observationOfAction, observationOfChange } from "@/lib/history/observation";
import { parseCursor, timelineOf } from "@/lib/history/timeline";
import { latest } from "@/lib/kube/time";
import { AuditLog } from "@/server/audit/audit-log";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Context } from "@/server/features/operation";
import { scopeAction } from "@/server/features/remedies/scope";
import { changesOf } from "./read-changes";
import { scopeEpisode } from "./scope";
import { Episodes } from "./tables/episodes";
import { Observations } from "./tables/observations";

/** The most rows read from each table. Several rows may become one entry, so this is well above the largest page. */
const MOST_ROWS = 2000;
const END_OF_TIME = Date.UTC(9999, 0);

export async function readTimeline(context: Context, scope: Scope, query: TimelineQuery): Promise<TimelineResult> {
  const { fleet, store } = context;
  const { managementCluster, namespace, name, type, routine, limit, cursor } = query;
  const reader = fleet.diagnosis.reader(managementCluster);
  if (!reader || !scope.knows(managementCluster))
    throw refusal(404, "Not found", `Refloat watches no management cluster called ${managementCluster}.`);
  const after = cursor === undefined ? undefined : parseCursor(cursor);
  if (!scope.sees(managementCluster, namespace)) return timelineOf([], { limit });
  const upTo = after?.at ?? END_OF_TIME;

  const [observed, episodes, actions, changes] = await Promise.all([
    store.table(Observations).newest(query, upTo, MOST_ROWS, type, routine),
    store.table(Episodes).newest(query, upTo, MOST_ROWS),
    store.table(AuditLog).ofCluster(query, MOST_ROWS),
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
        .filter((action) => scope.seesObject(action.managementCluster, action.object))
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
