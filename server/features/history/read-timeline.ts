import type { TimelineQuery, TimelineResult } from "@/lib/api/changes";
import { refusal } from "@/lib/api/problem";
import type { TimelineType } from "@/lib/api/vocabulary";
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
import { changesInScope, usedBy } from "./read-changes";
import { scopeEpisode } from "./scope";
import { ChangeSearch } from "./tables/change-search";
import { Episodes } from "./tables/episodes";
import { Observations } from "./tables/observations";

/** The most rows read from each table. Several rows may become one entry, so this is well above the largest page. */
const MOST_ROWS = 2000;
const SPARE_ROWS = 10;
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

  const wants = (wanted: TimelineType) => (type ?? wanted) === wanted;
  const concerning = { namespace, name, used: usedBy(context, query), withDeletions: true };
  const sources = [{ ...(await changesInScope(context, scope, managementCluster)), concerning }];

  const filter = new ScopeFilter(scope, fleet.sources);
  const isInScope = ({ object }: { object: string }) => scope.seesObject(managementCluster, object);

  /** A page ends where the rows of any table do, so each table is read only as far back as those before it. */
  async function readRecords(rows: number) {
    const changes = wants("change")
      ? await store.table(ChangeSearch).find({ sources, since: 0, until: upTo }, rows)
      : [];
    const changed = changes.map(observationOfChange);
    const changesFrom = changed[rows - 1]?.at;
    const episodes = wants("finding") ? await store.table(Episodes).newest(query, upTo, rows, changesFrom) : [];
    const lastEpisode = episodes[rows - 1];
    const unreadFrom = latest([changesFrom, lastEpisode?.closed?.at]);
    const actions = wants("action") ? await store.table(AuditLog).ofCluster(query, MOST_ROWS, unreadFrom) : [];
    const records = [
      ...actions
        .filter((action) => scope.seesObject(action.managementCluster, action.object))
        .map((action) => observationOfAction(scopeAction(filter, action))),
      ...changed.filter(isInScope),
      ...episodes.flatMap((episode) => observationsOfEpisode(scopeEpisode(filter, episode))),
    ];
    // Open episodes come first, so if the last is open, those beyond it may be of any time.
    return { records, unreadFrom, missesOpen: lastEpisode !== undefined && !lastEpisode.closed };
  }

  // Each change and episode is at least one entry, so a few more than a page are nearly always enough.
  const [observed, first] = await Promise.all([
    store.table(Observations).newest(query, upTo, MOST_ROWS, type, routine),
    readRecords(limit + SPARE_ROWS),
  ]);
  const cluster = readClusterOrParts(reader, namespace, name);
  const past = cluster?.resources.flatMap(pastOf) ?? [];
  const live = cluster && wants("event") ? warningsOfCluster(cluster, upTo, MOST_ROWS) : undefined;
  const others = [...observed, ...past, ...(live?.warnings ?? [])].filter(isInScope);

  function pageWith({ records, unreadFrom }: typeof first): TimelineResult {
    const completeFrom = latest([observed[MOST_ROWS - 1]?.at, live?.completeFrom, unreadFrom]);
    return timelineOf([...others, ...records], { type, routine, limit, after, completeFrom });
  }

  const page = pageWith(first);
  const last = page.entries[limit - 1];
  const endsAfterUnread =
    first.unreadFrom === undefined || (last !== undefined && Date.parse(last.at) > first.unreadFrom);
  return endsAfterUnread && !first.missesOpen ? page : pageWith(await readRecords(MOST_ROWS));
}
