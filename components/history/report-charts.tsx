import type { ReactNode } from "react";
import { ClusterLink } from "@/components/fleet/place";
import { clusterPath, incidentsPath } from "@/components/paths";
import { BarList } from "@/components/ui/bar-list";
import { Section } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import type { Report, ReportQuery, ReportTotals } from "@/lib/api/incidents";
import { count } from "@/lib/api/words";
import { formatSeconds, formatStuck, StuckByDay } from "./stuck-by-day";

const stuckBar = ({ stuckSeconds, incidents }: ReportTotals) => ({
  value: stuckSeconds,
  words: `${formatStuck(stuckSeconds)} · ${count(incidents, "incident")}`,
});

export function ReportCharts({ report, query }: { report: Report; query: ReportQuery }) {
  const { days, rules, groups, worstClusters } = report;
  const { groupBy, managementCluster, labelSelector } = query;
  const [from, to] = [days[0]?.date, days.at(-1)?.date];
  const linkTo = (filter: Parameters<typeof incidentsPath>[0], words: string) => (
    <TextLink href={incidentsPath({ range: "dates", from, to, managementCluster, labelSelector, ...filter })}>
      {words}
    </TextLink>
  );
  return (
    <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
      <ReportPanel title="Time stuck">
        <StuckByDay days={days} />
      </ReportPanel>
      <Recovery recovery={report.recovery} />
      {groupBy && (
        <ReportPanel title={`Time stuck by ${groupBy}`}>
          <BarList
            bars={groups.map((group) => {
              const term = group.value === undefined ? `!${groupBy}` : `${groupBy}=${group.value}`;
              const selector = [labelSelector, term].filter(Boolean).join(",");
              return {
                key: term,
                label: linkTo({ labelSelector: selector }, group.value || `No ${groupBy}`),
                ...stuckBar(group),
              };
            })}
          />
        </ReportPanel>
      )}
      <ReportPanel title="Clusters stuck longest">
        <BarList
          bars={worstClusters.map((row) => {
            const cluster = `${row.namespace}/${row.name}`;
            const hasTwin = worstClusters.some((it) => it !== row && `${it.namespace}/${it.name}` === cluster);
            const words = hasTwin ? `${cluster} in ${row.managementCluster}` : cluster;
            const label = linkTo({ managementCluster: row.managementCluster, cluster }, words);
            return { key: clusterPath(row), label, ...stuckBar(row) };
          })}
        />
      </ReportPanel>
      <ReportPanel title="Incidents by rule">
        <BarList
          bars={rules.map(({ rule, incidents }) => ({
            key: rule,
            label: linkTo({ rule }, rule),
            value: incidents,
            words: String(incidents),
          }))}
        />
      </ReportPanel>
      <Certificates certificates={report.certificates} />
    </div>
  );
}

function Recovery({ recovery: { buckets, stillOpen, notMeasured } }: Pick<Report, "recovery">) {
  const bars = buckets.map(({ underSeconds, incidents }, index) => {
    const [from, to] = [buckets[index - 1]?.underSeconds, underSeconds].map((it) => it && formatSeconds(it));
    const label = !from ? `Under ${to}` : to ? `${from} to ${to}` : `${from} or more`;
    return { key: label, label, value: incidents, words: String(incidents) };
  });
  return (
    <ReportPanel title="Time to recover">
      <BarList bars={bars} />
      <p className="text-xs text-muted">
        From a fault&apos;s start until Refloat saw it gone. Not counted: {stillOpen} still open, and {notMeasured}{" "}
        whose start or recovery was not seen.
      </p>
    </ReportPanel>
  );
}

function Certificates({ certificates: { buckets, unknown, soonest } }: Pick<Report, "certificates">) {
  const bars = buckets.map(({ withinDays, clusters }, index) => {
    const from = buckets[index - 1]?.withinDays;
    const label = withinDays === 0 ? "Expired" : withinDays ? `In ${from} to ${withinDays} days` : "Later";
    const tone = withinDays === undefined || withinDays > 30 ? undefined : withinDays > 7 ? "warning" : "critical";
    return { key: label, label, value: clusters, words: count(clusters, "cluster"), tone } as const;
  });
  return (
    <ReportPanel title="Control plane certificates by expiry, as of now">
      <BarList
        bars={[...bars, { key: "unknown", label: "Not known", value: unknown, words: count(unknown, "cluster") }]}
      />
      {soonest.length > 0 && (
        <ul aria-label="The soonest" className="text-xs text-muted">
          {soonest.map((cluster) => (
            <li key={clusterPath(cluster)} className="py-0.5 wrap-anywhere">
              <span className="tabular-nums">{cluster.expiresAt.slice(0, 10)}</span> <ClusterLink id={cluster} />
            </li>
          ))}
        </ul>
      )}
    </ReportPanel>
  );
}

function ReportPanel({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Section title={title}>
      <div className="panel flex grow flex-col gap-3 p-4">{children}</div>
    </Section>
  );
}
