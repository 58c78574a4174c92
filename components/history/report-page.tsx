"use client";

import { useQuery } from "@tanstack/react-query";
import { useFleet } from "@/components/fleet/fleet-context";
import { ListPage } from "@/components/list/list-page";
import { useList } from "@/components/list/use-list";
import { finishedUpgradesPath } from "@/components/paths";
import { FinishedList } from "@/components/rollouts/finished-list";
import { finishedOptions } from "@/components/rollouts/rollouts-url";
import { DateField, Select } from "@/components/ui/fields";
import { Section } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Empty, Notice, Pending } from "@/components/ui/notice";
import type { Report, ReportQuery } from "@/lib/api/incidents";
import { count, listNames } from "@/lib/api/words";
import { reportList, reportOptions, reportRequest } from "./history-url";
import { ReportCharts } from "./report-charts";
import { formatSeconds, formatStuck } from "./stuck-by-day";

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
  const list = useList(reportList);
  const { url, fields } = list;
  const { labels } = useFleet();
  const query = reportRequest(url, labels);
  const { data: report, error } = useQuery(reportOptions(query));
  const gaps = report?.managementClusters.filter(({ notObservedSeconds }) => notObservedSeconds > 0) ?? [];
  return (
    <ListPage
      title="Report"
      intro={report ? headline(report) : "Time stuck, incidents and recoveries."}
      list={list}
      filters={
        <>
          <Select {...fields.period} label="Period" options={PERIODS} />
          <DateField {...fields.until} label="Until" />
          {labels.length > 1 && (
            <Select
              {...fields.groupBy}
              value={query.groupBy ?? ""}
              label="Group by"
              options={labels}
              wordOf={(key) => `By ${key}`}
            />
          )}
        </>
      }
    >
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
    </ListPage>
  );
}

const MOST_SHOWN = 10;

function ReportUpgrades({ report: { since, until }, query }: { report: Report; query: ReportQuery }) {
  const { managementCluster, labelSelector } = query;
  // A report up to the present ends later at each refresh, which would make this another query each time.
  const period = { since, until: query.until && until };
  const { data, error } = useQuery(finishedOptions({ ...period, managementCluster, labelSelector, limit: MOST_SHOWN }));
  return (
    <Section title={data ? count(data.total, "finished upgrade") : "Finished upgrades"}>
      {(error || !data) && <Pending what="the upgrades" error={error} />}
      {data?.total === 0 && <Empty>Refloat saw no upgrade end in this time.</Empty>}
      {data && data.total > 0 && <FinishedList upgrades={data.upgrades} />}
      {data && data.total > MOST_SHOWN && (
        <TextLink
          href={finishedUpgradesPath({ managementCluster, labelSelector })}
          className="self-start text-xs text-muted"
        >
          These are the last {MOST_SHOWN}. See all finished upgrades
        </TextLink>
      )}
    </Section>
  );
}
