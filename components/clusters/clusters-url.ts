import { createSerializer, parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import { CLUSTER_SORTS, CLUSTER_STATES } from "@/lib/api/vocabulary";
import type { ViewRequest } from "@/server/features/queries";

export const LONGEST_SEARCH = 200;
const LONGEST_VERSION = 100;

/** The window moves in steps, so that scrolling asks the server only now and then. */
const WINDOW_STEP = 50;
const WINDOW_ROWS = 3 * WINDOW_STEP;

export const clustersUrl = {
  search: parseAsString.withDefault(""),
  state: parseAsStringLiteral(CLUSTER_STATES),
  managementCluster: parseAsString.withDefault(""),
  ...labelSelectorUrl,
  version: parseAsString.withDefault(""),
  sort: parseAsStringLiteral(CLUSTER_SORTS).withDefault("state"),
  order: parseAsStringLiteral(["asc", "desc"]).withDefault("asc"),
};

export type ClustersUrl = inferParserType<typeof clustersUrl>;

const serialize = createSerializer(clustersUrl);

export const clustersPath = (filter: Partial<ClustersUrl>): string => serialize("/clusters", filter);

/** The window of the list that holds `firstRow` and a screenful after it. */
export const clustersRequest = (
  { search, state, managementCluster, labelSelector, version, sort, order }: ClustersUrl,
  firstRow: number,
) =>
  ({
    view: "clusters",
    search: search.trim().slice(0, LONGEST_SEARCH) || undefined,
    state: state ?? undefined,
    managementCluster: managementCluster || undefined,
    labelSelector: validSelector(labelSelector),
    version: version.slice(0, LONGEST_VERSION) || undefined,
    sort,
    order,
    offset: Math.max(0, Math.round(firstRow / WINDOW_STEP) - 1) * WINDOW_STEP,
    limit: WINDOW_ROWS,
  }) satisfies ViewRequest;
