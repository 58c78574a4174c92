import { refusal } from "@/lib/api/problem";
import type { TimelineQuery, TimelineResult } from "@/lib/api/timeline";
import { readCluster } from "@/lib/capi/read-cluster";
import { observationOfAction } from "@/lib/history/action";
import { observationsOfEpisode } from "@/lib/history/episode";
import { pastOfCluster } from "@/lib/history/objects";
import { parseCursor, timelineOf } from "@/lib/history/timeline";
import { latest } from "@/lib/kube/time";
import { placeOf, type HistoryContext } from "./context";

/** From each table. Several rows may become one entry, so this is well above the largest page. */
const MOST_ROWS = 2000;
const END_OF_TIME = Date.UTC(9999, 0);

export async function readTimeline({ fleet, store }: HistoryContext, query: TimelineQuery): Promise<TimelineResult> {
  const { managementCluster, namespace, name, type, limit, cursor } = query;
  const reader = fleet.diagnosis.reader(managementCluster);
  if (!reader) throw refusal(404, "Not found", `Refloat watches no management cluster called ${managementCluster}.`);
  const after = cursor === undefined ? undefined : parseCursor(cursor);
  const upTo = after?.at ?? END_OF_TIME;
  const place = placeOf(fleet, query);

  const [observed, episodes, { actions }] = await Promise.all([
    store.observations.newest(place, upTo, MOST_ROWS, type),
    store.episodes.newest(place, upTo, MOST_ROWS),
    store.audit.list({ managementCluster, cluster: `${namespace}/${name}`, limit: MOST_ROWS }),
  ]);
  const cluster = readCluster(reader, namespace, name);
  return timelineOf(
    [
      ...observed,
      ...(cluster ? pastOfCluster(cluster) : []),
      ...episodes.flatMap(observationsOfEpisode),
      ...actions.filter(({ inMemory }) => inMemory === place.inMemory).map(observationOfAction),
    ],
    { type, limit, after, completeFrom: latest([observed[MOST_ROWS - 1]?.at, episodes[MOST_ROWS - 1]?.closed?.at]) },
  );
}
