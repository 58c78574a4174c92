"use client";

import { useQuery } from "@tanstack/react-query";
import { useFleet } from "@/components/fleet/fleet-context";
import { LabelFilter } from "@/components/fleet/label-filter";
import { ManagementClusterSelect } from "@/components/fleet/management-cluster-select";
import { IncidentsHeading } from "@/components/incidents/incidents-heading";
import { DateField } from "@/components/ui/date-field";
import { FilterForm } from "@/components/ui/filter-form";
import { FilterSelect } from "@/components/ui/filter-select";
import { Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Report } from "@/lib/api/incidents";
import { count, listNames } from "@/lib/api/words";
import { ReportCharts } from "./report-charts";
import { ReportUpgrades } from "./report-upgrades";
import { reportOptions, reportRequest, reportUrl } from "./report-url";
import { formatSeconds, formatStuck } from "./words";

const PERIODS = { week: "7 days", month: "30 days" };

function headline({ days, incidents, stuckSeconds, medianRecoverySeconds: median }: Report): string {
  const figures = [
    count(incidents, "incident"),
    stuckSeconds > 0 ? `clusters stuck for ${formatStuck(stuckSeconds)} in all` : "no cluster seen stuck",
    median !== undefined && `median time to recover ${formatSeconds(median)}`,
  ];
  return `${days[0]?.date} to ${days.at(-1)?.date}: ${figures.filter(Boolean).join(" · ")}`;
}

export function ReportPage() {
  const { state: url, setState } = useUrlState(reportUrl);
  const { labels } = useFleet();
  const query = reportRequest(url, labels);
  const { data: report, error } = useQuery(reportOptions(query));
  const gaps = report?.managementClusters.filter(({ notObservedSeconds }) => notObservedSeconds > 0) ?? [];
  return (
    <>
      <IncidentsHeading title="Report">
        {report ? headline(report) : "Time stuck, incidents and recoveries."}
      </IncidentsHeading>
      <FilterForm label="Report">
        <FilterSelect
          name="period"
          label="Period"
          options={PERIODS}
          value={url.period}
          onChange={(period) => void setState({ period: reportUrl.period.parse(period) })}
        />
        <DateField label="Until" value={url.until} onChange={(until) => void setState({ until })} />
        <ManagementClusterSelect
          value={url.managementCluster}
          onChange={(managementCluster) => void setState({ managementCluster })}
        />
        <LabelFilter value={url.labelSelector} onChange={(labelSelector) => void setState({ labelSelector })} />
        {labels.length > 1 && (
          <FilterSelect
            name="groupBy"
            label="Group by"
            options={Object.fromEntries(labels.map((key) => [key, `By ${key}`]))}
            value={query.groupBy ?? ""}
            onChange={(groupBy) => void setState({ groupBy })}
          />
        )}
      </FilterForm>
      {(error || !report) && <Pending what="the report" error={error} />}
      {gaps.length > 0 && (
        <Notice tone="info" title="Part of this time was not observed.">
          Refloat was not reading{" "}
          {listNames(gaps.map((it) => `${it.name} for ${formatSeconds(it.notObservedSeconds)}`))}. That time counts
          neither as stuck nor as healthy.
        </Notice>
      )}
      {report && <ReportCharts report={report} query={query} />}
      {report && <ReportUpgrades report={report} query={query} />}
    </>
  );
}
