// What went on around incidents: notes, remedies, changes, maintenance, silences, and the times that were not watched.
import type { Change } from "@/lib/api/changes";
import { clusterIdOf, sameCluster } from "@/lib/api/cluster-id";
import type { Incident, IncidentRecord } from "@/lib/api/incidents";
import type { MaintenanceWindow } from "@/lib/api/silences";
import { startOf, windowBefore } from "@/lib/history/changes/related";
import {
  incidentOf,
  lastEpisode,
  lastSummary,
  lifetimeOf,
  type HandedOver,
  type IncidentFacts,
} from "@/lib/history/incidents/incident";
import { gapsIn, secondsIn, type Interval } from "@/lib/history/incidents/intervals";
import { earliest, latest, seconds, timestamp } from "@/lib/kube/time";
import { coverageOf, type LabelledCluster } from "@/lib/silences/maintenance";
import { markOf } from "@/lib/silences/silences";
import type { StoredAction } from "@/server/audit/record";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { BY_WHOM_WITHHELD, scopeWindow, seesSilence } from "@/server/auth/scope/silences";
import { scopeAction } from "@/server/features/remedies/scope";
import type { HistoryCall } from "./context";
import { changesDuring } from "./read-changes";
import { scopeChanges, scopeEpisode, scopeIncident } from "./scope";
import { ActionSearch } from "./tables/action-search";
import type { StoredEpisode } from "./tables/episode-rows";
import { IncidentUpdates } from "./tables/incidents";
import type { WatchSpan } from "./tables/watch-spans";

/** The watch is recorded once a second, so its last moments are no gap. */
const SHORTEST_GAP = seconds(5);
const MOST_GAPS = 20;

export interface VisibleIncident {
  /** Not narrowed to the scope. */
  facts: IncidentFacts;
  episodes: [StoredEpisode, ...StoredEpisode[]];
}

const asIncident = (filter: ScopeFilter, { facts, episodes }: VisibleIncident): Incident =>
  incidentOf(
    scopeIncident(filter, facts, episodes[0].managementCluster),
    lastSummary(scopeEpisode(filter, lastEpisode(episodes))),
    episodes.map((episode) => ({ openedAt: episode.openedAt, closed: episode.closed, places: [episode] })),
  );

/** An incident with the times to ask about. All but `period` go by its management cluster's clock. */
function subjectOf({ fleet }: HistoryCall, incident: VisibleIncident, now: number) {
  const { facts, episodes } = incident;
  const { finding } = facts;
  const { openedAt, closed } = lifetimeOf(episodes);
  const skew = fleet.diagnosis.timeIn(finding.managementCluster, now) - now;
  const end = closed?.at ?? now + skew;
  const start = startOf(finding, openedAt);
  return {
    ...facts,
    incident,
    episodes,
    isOpen: !closed,
    /** When the incident was open, by Refloat's clock, which the audit log uses. */
    period: { from: openedAt - skew - seconds(1), to: end - skew + seconds(1) },
    /** From the fault's start to the incident's end, or to now. */
    lasting: { from: Math.min(start.earliest, openedAt), to: end },
    /** The time in which a change counts as preceding the incident. */
    before: { from: windowBefore(start).since, to: start.latest },
  };
}

type Subject = ReturnType<typeof subjectOf>;

function causeOf({ finding, episodes, lasting }: Subject) {
  const here = episodes.filter(
    ({ managementCluster, name }) => managementCluster === finding.managementCluster && name,
  );
  return { ...finding, ...lasting, clusters: [...new Set(here.map(({ namespace, name }) => `${namespace}/${name}`))] };
}

const concerns =
  ({ finding, episodes }: Subject) =>
  ({ managementCluster, object, cluster, findings }: StoredAction) => {
    const id = clusterIdOf(managementCluster, cluster);
    return (
      findings?.some((it) => it.id === finding.id) ||
      (managementCluster === finding.managementCluster && object === finding.object) ||
      (cluster && episodes.some((episode) => sameCluster(episode, id)))
    );
  };

function windowsOver(
  { fleet, caller: { scope } }: HistoryCall,
  { episodes, period }: Subject,
  ends: readonly StoredAction[] = [],
): MaintenanceWindow[] {
  const clusters = episodes.flatMap(({ labels = {}, managementCluster, namespace, name }): LabelledCluster[] =>
    name ? [{ managementCluster, namespace, labels }] : [],
  );
  const ended = ends.flatMap(({ window, at }) =>
    window ? { ...window, endsAt: at < window.endsAt ? at : window.endsAt } : [],
  );
  const active = fleet.records.windows.flatMap(({ active, ...window }) => (active ? window : []));
  return [...new Map([...active, ...ended].map((window) => [window.id, window])).values()]
    .filter(
      ({ startsAt, endsAt }) => Math.max(Date.parse(startsAt), period.from) < Math.min(Date.parse(endsAt), period.to),
    )
    .filter((window) => clusters.some(coverageOf(window)))
    .flatMap((window) => scopeWindow(scope, window, clusters) ?? []);
}

function silenceOf({ fleet, caller }: HistoryCall, findingId: string): IncidentRecord["silence"] {
  const silence = fleet.records.silenceOfFinding.get(findingId);
  if (!silence) return undefined;
  const mark = markOf(silence);
  return seesSilence(caller.scope, silence) ? mark : { ...mark, ...BY_WHOM_WITHHELD };
}

function gapsAround(
  { finding, before, lasting }: Subject,
  spans: readonly WatchSpan[],
): Pick<IncidentRecord, "watchedBefore" | "notObserved"> {
  const watched = spans.filter((span) => span.managementCluster === finding.managementCluster);
  const gapsOf = (period: Interval) => gapsIn(period, watched).filter(({ from, to }) => to - from >= SHORTEST_GAP);
  const missed = secondsIn(gapsOf(before));
  return {
    watchedBefore: missed === 0 ? "all" : missed < secondsIn([before]) ? "part" : "none",
    notObserved: gapsOf(lasting)
      .slice(-MOST_GAPS)
      .map(({ from, to }) => ({ since: timestamp(from), until: timestamp(to) })),
  };
}

/** Each incident, with what people and remedies did about it, and what went on around it. Each table is asked once. */
export async function withCircumstances(
  call: HistoryCall,
  incidents: readonly VisibleIncident[],
): Promise<HandedOver[]> {
  const { fleet, store, history } = call;
  const { scope } = call.caller;
  const now = Date.now();
  const subjects = incidents.map((incident) => subjectOf(call, incident, now));
  const times = subjects.flatMap(({ before, lasting }) => [before.from, lasting.from, lasting.to]);
  // Notes on a shared cause may speak of any tenant.
  const withNotes = subjects.filter(({ finding }) => scope.seesObject(finding.managementCluster, finding.object));
  const audit = store.table(ActionSearch);
  const [updates, silences, actions, windowEnds, spans, changes] = await Promise.all([
    store.table(IncidentUpdates).of(withNotes.map(({ id }) => id)),
    audit.silenceBefore(subjects),
    audit.during(subjects),
    audit.windowEnds(subjects),
    history.observed({ from: earliest(times) ?? now, to: latest(times) ?? now }),
    changesDuring(call, subjects.map(causeOf)),
  ]);

  const filter = new ScopeFilter(scope, fleet.sources);
  return subjects.map((subject, index) => {
    const isUntold = ({ id }: Change) => !subject.changes.some((told) => told.id === id);
    return {
      ...asIncident(filter, subject.incident),
      laterChanges: scopeChanges(scope, changes[index] ?? []).filter(isUntold),
      ...gapsAround(subject, spans),
      windows: windowsOver(call, subject, windowEnds[index]),
      silence: subject.isOpen ? silenceOf(call, subject.finding.id) : undefined,
      updates: updates.get(subject.id) ?? [],
      actions: [silences[index] ?? [], actions[index]?.filter(concerns(subject)) ?? []]
        .flat()
        .filter((action) => scope.seesObject(action.managementCluster, action.object))
        .map((action) => scopeAction(filter, action)),
    };
  });
}
