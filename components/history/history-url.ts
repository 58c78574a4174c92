import { parseAsInteger, parseAsIsoDate, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { defineList, FLEET_FILTERS, parseAsText, type UrlOf } from "@/components/list/define-list";
import { polled } from "@/components/live/api";
import type { ActionsQuery } from "@/lib/api/actions";
import type { IncidentsQuery, ReportQuery } from "@/lib/api/incidents";
import { ACTION_RESULTS, INCIDENT_STATES, REPORT_PERIODS } from "@/lib/api/vocabulary";

const DAY_MS = 86_400_000;

const RANGE_DAYS = { day: 1, week: 7, month: 30, all: undefined };

export const incidentList = defineList({
  filters: { ...FLEET_FILTERS, cluster: parseAsText, state: parseAsStringLiteral(INCIDENT_STATES), rule: parseAsText },
  state: {
    range: parseAsStringLiteral(["day", "week", "month", "all", "dates"]).withDefault("week"),
    /** With the range `dates`: the first and the last day, in UTC. */
    from: parseAsIsoDate,
    to: parseAsIsoDate,
  },
  pageSize: 50,
});

type IncidentsUrl = UrlOf<typeof incidentList>;

function timesOf({ range, from, to }: IncidentsUrl, now: number): Pick<IncidentsQuery, "since" | "until"> {
  if (range === "dates")
    return { since: from?.toISOString(), until: to ? new Date(to.getTime() + DAY_MS - 1).toISOString() : undefined };
  const days = RANGE_DAYS[range];
  return { since: days === undefined ? undefined : new Date(now - days * DAY_MS).toISOString() };
}

export function incidentsOptions(url: IncidentsUrl, now: number) {
  const query: IncidentsQuery = {
    ...timesOf(url, now),
    ...incidentList.filterOf(url),
    limit: incidentList.pageSize,
    cursor: String(url.offset),
  };
  return polled("/api/v1/incidents", query, 5000);
}

export const recordOptions = (id: string) => polled("/api/v1/incidents/record", { id });

export const MOST_RECORDS = 400;

export const activityList = defineList({
  filters: {
    search: parseAsText,
    ...FLEET_FILTERS,
    cluster: parseAsText,
    remedy: parseAsText,
    result: parseAsStringLiteral(ACTION_RESULTS),
  },
  state: {
    limit: parseAsInteger.withDefault(50),
    /** The id of the record that is unfolded. */
    action: parseAsString,
  },
});

type ActivityUrl = UrlOf<typeof activityList>;

export const activityRequest = (url: ActivityUrl): ActionsQuery => ({
  ...activityList.filterOf(url),
  limit: Math.min(Math.max(url.limit, 1), MOST_RECORDS),
});

const REPORT_REFRESH_MS = 60_000;

export const reportList = defineList({
  filters: FLEET_FILTERS,
  state: {
    period: parseAsStringLiteral(REPORT_PERIODS).withDefault("week"),
    /** The report's last day. */
    until: parseAsIsoDate,
    groupBy: parseAsString,
  },
});

/** `labels` are those that the config names. The first is the default to group by. */
export const reportRequest = (url: UrlOf<typeof reportList>, labels: readonly string[]): ReportQuery => ({
  period: url.period,
  until: url.until?.toISOString().slice(0, 10),
  ...reportList.filterOf(url),
  groupBy: url.groupBy ?? labels[0],
});

export const reportOptions = (query: ReportQuery) => polled("/api/v1/report", query, REPORT_REFRESH_MS);
