import {
  createSerializer,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
  type inferParserType,
} from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import type { ActionFilter, ActionsQuery } from "@/lib/api/actions";
import { ACTION_RESULTS } from "@/lib/api/vocabulary";

export const LONGEST_SEARCH = 200;
export const MOST_RECORDS = 400;

export const activityUrl = {
  search: parseAsString.withDefault(""),
  managementCluster: parseAsString.withDefault(""),
  /** `namespace/name`. */
  cluster: parseAsString.withDefault(""),
  ...labelSelectorUrl,
  remedy: parseAsString.withDefault(""),
  result: parseAsStringLiteral(ACTION_RESULTS),
  limit: parseAsInteger.withDefault(50),
  /** The id of the record that is unfolded. */
  action: parseAsString,
};

type ActivityUrl = inferParserType<typeof activityUrl>;

const serialize = createSerializer(activityUrl);

export const activityPath = (url: Partial<ActivityUrl>): string => serialize("/activity", url);

export const activityFilter = ({
  search,
  managementCluster,
  cluster,
  labelSelector,
  remedy,
  result,
}: ActivityUrl): ActionFilter => ({
  search: search.trim().slice(0, LONGEST_SEARCH) || undefined,
  managementCluster: managementCluster || undefined,
  cluster: cluster || undefined,
  labelSelector: validSelector(labelSelector),
  remedy: remedy || undefined,
  result: result ?? undefined,
});

export const activityRequest = (url: ActivityUrl): ActionsQuery => ({
  ...activityFilter(url),
  limit: Math.min(Math.max(url.limit, 1), MOST_RECORDS),
});
