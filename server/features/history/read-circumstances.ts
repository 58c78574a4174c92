// What went on around an incident: changes, maintenance, a silence, and the times in which Refloat was not watching.
import type { IncidentRecord } from "@/lib/api/incidents";
import type { MaintenanceWindow } from "@/lib/api/silences";
import { startOf, windowBefore } from "@/lib/history/changes/related";
import type { IncidentFacts } from "@/lib/history/incidents/incident";
import { gapsIn, secondsIn, type Interval } from "@/lib/history/incidents/intervals";
import { seconds, timestamp } from "@/lib/kube/time";
import { coverageOf, type LabelledCluster } from "@/lib/silences/maintenance";
import { markOf } from "@/lib/silences/silences";
import { AuditLog } from "@/server/audit/audit-log";
import { BY_WHOM_WITHHELD, scopeWindow, seesSilence } from "@/server/auth/scope/silences";
import type { HistoryCall } from "./context";
import { changesDuring } from "./read-changes";
import { scopeChanges } from "./scope";
import type { StoredEpisode } from "./tables/episodes";

/** The watch is recorded once a second, so its last moments are no gap. */
const SHORTEST_GAP = seconds(5);
const MOST_GAPS = 20;
const MOST_NAMESPACES = 100;

/** `period` is by Refloat's clock. */
export async function windowsDuring(
  { fleet, store, caller: { scope } }: HistoryCall,
  managementCluster: string,
  episodes: readonly StoredEpisode[],
  period: Interval,
): Promise<MaintenanceWindow[]> {
  const clusters = episodes.flatMap(({ labels = {}, ...id }): LabelledCluster[] =>
    id.name ? [{ ...id, labels }] : [],
  );
  const namespaces = [...new Set(clusters.map(({ namespace }) => namespace))].slice(0, MOST_NAMESPACES);
  const ended = (await store.table(AuditLog).windowEnds(managementCluster, namespaces, period)).flatMap(
    ({ window, at }) => (window ? { ...window, endsAt: at < window.endsAt ? at : window.endsAt } : []),
  );
  const active = fleet.records.windows.flatMap(({ active, ...window }) => (active ? window : []));
  return [...new Map([...active, ...ended].map((window) => [window.id, window])).values()]
    .filter(
      ({ startsAt, endsAt }) => Math.max(Date.parse(startsAt), period.from) < Math.min(Date.parse(endsAt), period.to),
    )
    .filter((window) => clusters.some(coverageOf(window)))
    .flatMap((window) => scopeWindow(scope, window, clusters) ?? []);
}

export function silenceOf({ fleet, caller }: HistoryCall, findingId: string): IncidentRecord["silence"] {
  const silence = fleet.records.silenceOfFinding.get(findingId);
  if (!silence) return undefined;
  const mark = markOf(silence);
  return seesSilence(caller.scope, silence) ? mark : { ...mark, ...BY_WHOM_WITHHELD };
}

/** `open` is by the management cluster's clock. */
export async function changesAndGaps(
  call: HistoryCall,
  { finding, changes }: IncidentFacts,
  episodes: readonly StoredEpisode[],
  open: Interval,
): Promise<Pick<IncidentRecord, "laterChanges" | "watchedBefore" | "notObserved">> {
  const { managementCluster } = finding;
  const start = startOf(finding, open.from);
  const lasting = { from: Math.min(start.earliest, open.from), to: open.to };
  const before = { from: windowBefore(start).since, to: start.latest };
  const here = episodes.filter((episode) => episode.managementCluster === managementCluster && episode.name);
  const clusters = [...new Set(here.map(({ namespace, name }) => `${namespace}/${name}`))];
  const [later, spans] = await Promise.all([
    changesDuring(call, { ...finding, clusters }, lasting),
    call.history.observed({ from: Math.min(before.from, lasting.from), to: open.to }),
  ]);
  const watched = spans.filter((span) => span.managementCluster === managementCluster);
  const gapsOf = (period: Interval) => gapsIn(period, watched).filter(({ from, to }) => to - from >= SHORTEST_GAP);
  const missed = secondsIn(gapsOf(before));
  return {
    laterChanges: scopeChanges(call.caller.scope, later).filter(({ id }) => !changes.some((told) => told.id === id)),
    watchedBefore: missed === 0 ? "all" : missed < secondsIn([before]) ? "part" : "none",
    notObserved: gapsOf(lasting)
      .slice(-MOST_GAPS)
      .map(({ from, to }) => ({ since: timestamp(from), until: timestamp(to) })),
  };
}
