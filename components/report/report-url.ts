import { parseAsIsoDate, parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import { polled } from "@/components/live/api";
import type { ReportQuery } from "@/lib/api/incidents";
import { REPORT_PERIODS } from "@/lib/api/vocabulary";

const REFRESH_MS = 60_000;

export const reportUrl = {
  period: parseAsStringLiteral(REPORT_PERIODS).withDefault("week"),
  /** The last day. */
  until: parseAsIsoDate,
  managementCluster: parseAsString.withDefault(""),
  ...labelSelectorUrl,
  groupBy: parseAsString,
};

/** `labels` are those that the config names. The first is the default to group by. */
export const reportRequest = (url: inferParserType<typeof reportUrl>, labels: readonly string[]): ReportQuery => ({
  period: url.period,
  until: url.until?.toISOString().slice(0, 10),
  managementCluster: url.managementCluster || undefined,
  labelSelector: validSelector(url.labelSelector),
  groupBy: url.groupBy ?? labels[0],
});

export const reportOptions = (query: ReportQuery) => polled("/api/v1/report", query, REFRESH_MS);
