import {
  createSerializer,
  parseAsInteger,
  parseAsIsoDate,
  parseAsString,
  parseAsStringLiteral,
  type inferParserType,
} from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import { polled } from "@/components/live/api";
import type { IncidentsQuery } from "@/lib/api/incidents";
import { INCIDENT_STATES } from "@/lib/api/vocabulary";

export const INCIDENTS_PER_PAGE = 50;
const DAY_MS = 86_400_000;

const RANGE_DAYS = { day: 1, week: 7, month: 30, all: undefined };

export const incidentsUrl = {
  range: parseAsStringLiteral(["day", "week", "month", "all", "dates"]).withDefault("week"),
  /** With the range `dates`: the first and the last day, in UTC. */
  from: parseAsIsoDate,
  to: parseAsIsoDate,
  state: parseAsStringLiteral(INCIDENT_STATES),
  rule: parseAsString.withDefault(""),
  managementCluster: parseAsString.withDefault(""),
  /** `namespace/name`. */
  cluster: parseAsString.withDefault(""),
  ...labelSelectorUrl,
  offset: parseAsInteger.withDefault(0),
};

type IncidentsUrl = inferParserType<typeof incidentsUrl>;

export const incidentsPath = (url: Partial<IncidentsUrl>): string => createSerializer(incidentsUrl)("/incidents", url);

function timesOf({ range, from, to }: IncidentsUrl, now: number): Pick<IncidentsQuery, "since" | "until"> {
  if (range === "dates")
    return { since: from?.toISOString(), until: to ? new Date(to.getTime() + DAY_MS - 1).toISOString() : undefined };
  const days = RANGE_DAYS[range];
  return { since: days === undefined ? undefined : new Date(now - days * DAY_MS).toISOString() };
}

export function incidentsOptions(url: IncidentsUrl, now: number) {
  const query: IncidentsQuery = {
    ...timesOf(url, now),
    state: url.state ?? undefined,
    rule: url.rule || undefined,
    managementCluster: url.managementCluster || undefined,
    cluster: url.cluster || undefined,
    labelSelector: validSelector(url.labelSelector),
    limit: INCIDENTS_PER_PAGE,
    cursor: String(Math.max(0, url.offset)),
  };
  return { query, options: polled("/api/v1/incidents", query, 5000) };
}
