import { setImmediate as otherWork } from "node:timers/promises";
import type { HandoverQuery, Report, ReportQuery } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import { gapsIn, secondsIn, type Interval } from "@/lib/history/incidents/intervals";
import { certificatesByExpiry, ReportSum, type ReportedIncident } from "@/lib/history/incidents/report";
import { selectorMatcher } from "@/lib/kube/selector";
import { days, hours, timestamp } from "@/lib/kube/time";
import { SerialQueue } from "@/server/fleet/scheduler";
import type { HistoryCall } from "./context";
import { IncidentFinder, sumOf } from "./find-incidents";
import { withCircumstances } from "./read-circumstances";
import { loadIncidents } from "./read-record";

const DAYS = { week: 7, month: 30 };
const MOST_IN_HANDOVER = 200;

function periodOf({ period, until }: ReportQuery, now: number): Interval {
  const lastDay = Date.parse(until ?? timestamp(now).slice(0, 10));
  if (lastDay > now) throw refusal(400, "Invalid query", "until: expected today or an earlier day");
  return { from: lastDay - days(DAYS[period] - 1), to: Math.min(lastDay + days(1), now) };
}

/** For each management cluster that is in scope and asked for, when it was being read. */
async function observedIn({ fleet, history, caller: { scope } }: HistoryCall, period: Interval, only?: string) {
  const names = fleet.sources.map(({ name }) => name).filter((name) => scope.knows(name) && (only ?? name) === name);
  if (names.length === 0) throw refusal(404, "Not found", `Refloat watches no management cluster called ${only}.`);
  const spans = await history.observed(period);
  return new Map(names.map((name) => [name, spans.filter(({ managementCluster }) => managementCluster === name)]));
}

/** All reports of a process take turns, so however many are asked for, other work waits for one step at most. */
const turns = new SerialQueue();

async function inTurns<Result>(steps: AsyncGenerator<void, Result>): Promise<Result> {
  for (;;) {
    const step = await turns.take(() => otherWork().then(() => steps.next()));
    if (step.done) return step.value;
  }
}

async function* summing(slices: AsyncIterable<ReportedIncident[]>, sum: ReportSum) {
  for await (const slice of slices) {
    for (const incident of slice) sum.add(incident);
    yield;
  }
  return yield* sum.finish();
}

export async function readReport(call: HistoryCall, query: ReportQuery): Promise<Report> {
  const { diagnosis } = call.fleet;
  const { scope } = call.caller;
  const { managementCluster, labelSelector, groupBy } = query;
  const now = Date.now();
  const period = periodOf(query, now);
  const observed = await observedIn(call, period, managementCluster);
  const finder = await IncidentFinder.for(call, scope);
  const slices = finder.during(period, { managementCluster, labelSelector });
  const summed = await inTurns(summing(slices, new ReportSum({ period, observed, groupBy })));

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
  return { ...summed, certificates: certificatesByExpiry(expiries) };
}

export async function readHandover(call: HistoryCall, { hours: length, ...filter }: HandoverQuery) {
  const { scope } = call.caller;
  const now = Date.now();
  const period = { from: now - hours(length), to: now };
  const observed = await observedIn(call, period, filter.managementCluster);
  const finder = await IncidentFinder.for(call, scope);
  const search = { ...filter, since: timestamp(period.from), withoutAdvisories: true };
  const total = sumOf(await finder.countByRule(search));
  const ids = (await finder.find(search, MOST_IN_HANDOVER)).map(({ id }) => id);
  const records = await withCircumstances(call, await loadIncidents(call, scope, ids));
  const notObserved = [...observed].map(([name, spans]) => ({
    name,
    notObservedSeconds: secondsIn(gapsIn(period, spans)),
  }));
  const only = Object.values(filter).filter(Boolean).join(", ");
  return { period, filter: only, records, total, notObserved };
}
