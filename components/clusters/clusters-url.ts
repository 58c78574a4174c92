import { parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { defineList, FLEET_FILTERS, parseAsOffset, parseAsText, type UrlOf } from "@/components/list/define-list";
import { polled } from "@/components/live/api";
import { readinessUrl } from "@/components/moves/moves-url";
import type { TimelineQuery } from "@/lib/api/changes";
import type { ClusterId } from "@/lib/api/clusters";
import { CLUSTER_SORTS, CLUSTER_STATES, TIMELINE_TYPES } from "@/lib/api/vocabulary";
import type { ViewRequest } from "@/server/features/queries";

export const clusterList = defineList({
  filters: {
    search: parseAsText,
    ...FLEET_FILTERS,
    state: parseAsStringLiteral(CLUSTER_STATES),
    version: parseAsText,
    workerVersion: parseAsText,
  },
  state: {
    sort: parseAsStringLiteral(CLUSTER_SORTS).withDefault("state"),
    order: parseAsStringLiteral(["asc", "desc"]).withDefault("asc"),
  },
});

const LONGEST_VERSION = 100;

/** The window moves in steps, so that scrolling asks the server only now and then. */
const WINDOW_STEP = 50;
const WINDOW_ROWS = 3 * WINDOW_STEP;

/** The window of the list that holds `firstRow` and a screenful after it. */
export const clustersRequest = (url: UrlOf<typeof clusterList>, firstRow: number) =>
  ({
    view: "clusters",
    ...clusterList.filterOf({
      ...url,
      version: url.version.slice(0, LONGEST_VERSION),
      workerVersion: url.workerVersion.slice(0, LONGEST_VERSION),
    }),
    sort: url.sort,
    order: url.order,
    offset: Math.max(0, Math.round(firstRow / WINDOW_STEP) - 1) * WINDOW_STEP,
    limit: WINDOW_ROWS,
  }) satisfies ViewRequest;

const timelineUrl = {
  type: parseAsStringLiteral(TIMELINE_TYPES),
  /** The page hides routine condition changes by default, unlike the API. */
  routine: parseAsStringLiteral(["show", "hide"]).withDefault("hide"),
  /** A cursor. Without one the page shows the newest entries. */
  older: parseAsString,
};

export const clusterUrl = {
  tab: parseAsStringLiteral(["objects", "machines", "timeline", "upgrade", "move"]).withDefault("objects"),
  ...timelineUrl,
  ...readinessUrl,
  /** The key of the object that is unfolded. */
  object: parseAsString,
  /** The position in the table of Machines. */
  offset: parseAsOffset,
};

/** Next hands a page its parameters still encoded. */
export const clusterIdFromPath = ({ managementCluster, namespace, name }: ClusterId): ClusterId => ({
  managementCluster: decodeURIComponent(managementCluster),
  namespace: decodeURIComponent(namespace),
  name: decodeURIComponent(name),
});

export const clusterRequest = (id: ClusterId) => ({ view: "cluster", ...id }) satisfies ViewRequest;

export const MACHINES_PER_PAGE = 50;

export const machinesRequest = (id: ClusterId, offset: number) =>
  ({ view: "machines", ...id, offset, limit: MACHINES_PER_PAGE }) satisfies ViewRequest;

export const objectRequest = (managementCluster: string, key: string) =>
  ({ view: "object", managementCluster, key }) satisfies ViewRequest;

const ENTRIES_PER_PAGE = 75;

export const timelineRequest = (
  id: ClusterId,
  { type, routine, older }: inferParserType<typeof timelineUrl>,
): TimelineQuery => ({
  ...id,
  type: type ?? undefined,
  routine,
  cursor: older ?? undefined,
  limit: ENTRIES_PER_PAGE,
});

export const timelineOptions = (query: TimelineQuery) => polled("/api/v1/timeline", query);

export const objectUrl = { managementCluster: parseAsText, key: parseAsText };
