import { refusal } from "@/lib/api/problem";
import type { Report, ReportQuery } from "@/lib/api/report";
import { certificatesByExpiry } from "@/lib/incidents/certificates";
import type { Interval } from "@/lib/incidents/intervals";
import { reportOf } from "@/lib/incidents/report";
import { selectorMatcher } from "@/lib/kube/selector";
import { days, timestamp } from "@/lib/kube/time";
import type { Scope } from "@/server/auth/scope/scope";
import type { IncidentContext } from "./context";
import { episodeRows, placeMatcher } from "./find-incidents";

const DAYS = { week: 7, month: 30 };

function periodOf({ period, until }: ReportQuery, now: number): Interval {
  const lastDay = Date.parse(until ?? timestamp(now).slice(0, 10));
  if (lastDay > now) throw refusal(400, "Invalid query", "until: expected today or an earlier day");
  return { from: lastDay - days(DAYS[period] - 1), to: Math.min(lastDay + days(1), now) };
}

/** For each management cluster that is in scope and asked for, when it was being read. */
export async function observedIn({ fleet, history }: IncidentContext, scope: Scope, period: Interval, only?: string) {
  const names = fleet.sources.map(({ name }) => name).filter((name) => scope.knows(name) && (only ?? name) === name);
  if (names.length === 0) throw refusal(404, "Not found", `Refloat watches no management cluster called ${only}.`);
  const spans = await history.observed(period);
  return new Map(names.map((name) => [name, spans.filter(({ managementCluster }) => managementCluster === name)]));
}

export async function readReport(context: IncidentContext, scope: Scope, query: ReportQuery): Promise<Report> {
  const { diagnosis } = context.fleet;
  const { managementCluster, labelSelector, groupBy } = query;
  const now = Date.now();
  const period = periodOf(query, now);
  const filter = { managementCluster, labelSelector, since: timestamp(period.from), until: timestamp(period.to) };
  const observed = await observedIn(context, scope, period, managementCluster);
  const rows = (await episodeRows(context, scope, filter)).filter(placeMatcher(filter));

  const isSelected = selectorMatcher(labelSelector);
  const expiries = diagnosis
    .clusters()
    .filter(
      (it) =>
        observed.has(it.managementCluster) && scope.sees(it.managementCluster, it.namespace) && isSelected(it.labels),
    )
    .map(({ managementCluster, namespace, name }) => ({ managementCluster, namespace, name }))
    .map((id) => {
      const { facts } = diagnosis.cluster(id) ?? {};
      const expiresAt = facts?.unseen ? undefined : facts?.certificatesExpireAt;
      return { ...id, expiresAt, now: diagnosis.timeIn(id.managementCluster, now) };
    });
  return { ...reportOf({ period, rows, observed, groupBy }), certificates: certificatesByExpiry(expiries) };
}
