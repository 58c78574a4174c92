import { clusterIdOf, sameCluster } from "@/lib/api/cluster-id";
import type { IncidentRecord } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import {
  incidentOf,
  lastEpisode,
  lastSummary,
  lifetimeOf,
  revisionsOf,
  type HandedOver,
  type IncidentFacts,
} from "@/lib/history/incidents/incident";
import type { Interval } from "@/lib/history/incidents/intervals";
import { groupById } from "@/lib/kube/group-by";
import { seconds, timestamp } from "@/lib/kube/time";
import { AuditLog } from "@/server/audit/audit-log";
import type { StoredAction } from "@/server/audit/record";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Context } from "@/server/features/operation";
import { scopeAction } from "@/server/features/remedies/scope";
import type { HistoryCall } from "./context";
import { asSeen, IncidentFinder } from "./find-incidents";
import { changesAndGaps, silenceOf, windowsDuring } from "./read-circumstances";
import { scopeEpisode, scopeIncident } from "./scope";
import type { StoredEpisode } from "./tables/episodes";
import { causeOf } from "./tables/incident-index";
import { IncidentTable, IncidentUpdates } from "./tables/incidents";

const MOST_RECURRENCES = 10;

export interface VisibleIncident {
  /** Not narrowed to the scope. */
  facts: IncidentFacts;
  episodes: [StoredEpisode, ...StoredEpisode[]];
}

/** In the order of the ids, without those that are out of scope. */
export async function loadIncidents(
  { fleet, store }: Context,
  scope: Scope,
  ids: string[],
): Promise<VisibleIncident[]> {
  if (ids.length === 0) return [];
  const table = store.table(IncidentTable);
  const [stored, all] = await Promise.all([table.byIds(ids), table.episodesOf(ids)]);
  const episodes = groupById(all, ({ incidentId }) => incidentId);
  return ids.flatMap((id): VisibleIncident[] => {
    const facts = stored.get(id);
    if (!facts) return [];
    const cause = causeOf(facts.finding);
    const [first, ...others] = episodes.get(id)?.flatMap((episode) => asSeen(fleet, scope, episode, cause) ?? []) ?? [];
    return first ? [{ facts, episodes: [first, ...others] }] : [];
  });
}

/** Refuses one that is out of scope as it does one that does not exist. */
export async function loadIncident(context: Context, scope: Scope, id: string): Promise<VisibleIncident> {
  const [incident] = await loadIncidents(context, scope, [id]);
  if (incident) return incident;
  throw refusal(404, "No such incident", "No incident in your scope has this id. Its retention may have ended.");
}

async function actionsDuring({ store }: Context, { facts, episodes }: VisibleIncident, period: Interval) {
  const { finding } = facts;
  const named = episodes.slice(0, 100).map(({ namespace, name }) => `${namespace}/${name}`);
  const concerns = ({ managementCluster, object, cluster, findings }: StoredAction) =>
    findings?.some(({ id }) => id === finding.id) ||
    (managementCluster === finding.managementCluster && object === finding.object) ||
    (cluster && episodes.some((episode) => sameCluster(episode, clusterIdOf(managementCluster, cluster))));
  const log = store.table(AuditLog);
  const [silence, actions] = await Promise.all([
    log.silenceAt(finding, period.from),
    log.during(finding, named, period),
  ]);
  return [...(silence ? [silence] : []), ...actions.filter(concerns)];
}

/** The incident, with what people and remedies did about it, and what went on around it. */
export async function withResponse(call: HistoryCall, incident: VisibleIncident): Promise<HandedOver> {
  const { fleet, store } = call;
  const { scope } = call.caller;
  const { facts, episodes } = incident;
  const { managementCluster, object } = facts.finding;
  const filter = new ScopeFilter(scope, fleet.sources);
  const { openedAt, closed } = lifetimeOf(episodes);
  // The audit log goes by Refloat's clock, and an episode by its management cluster's.
  const now = Date.now();
  const skew = fleet.diagnosis.timeIn(managementCluster, now) - now;
  const open = { from: openedAt, to: closed?.at ?? now + skew };
  const period = { from: open.from - skew - seconds(1), to: open.to - skew + seconds(1) };
  const [updates, actions, windows, course] = await Promise.all([
    // Notes on a shared cause may speak of any tenant.
    scope.seesObject(managementCluster, object) ? store.table(IncidentUpdates).of(facts.id) : [],
    actionsDuring(call, incident, period),
    windowsDuring(call, managementCluster, episodes, period),
    changesAndGaps(call, facts, episodes, open),
  ]);
  return {
    ...incidentOf(
      scopeIncident(filter, facts, episodes[0].managementCluster),
      lastSummary(scopeEpisode(filter, lastEpisode(episodes))),
      episodes,
    ),
    ...course,
    windows,
    silence: closed ? undefined : silenceOf(call, facts.finding.id),
    updates,
    actions: actions
      .filter((action) => scope.seesObject(action.managementCluster, action.object))
      .map((action) => scopeAction(filter, action)),
  };
}

export async function readRecord(call: HistoryCall, id: string): Promise<IncidentRecord> {
  const { scope } = call.caller;
  const incident = await loadIncident(call, scope, id);
  const { id: findingId, managementCluster, object } = incident.facts.finding;
  const filter = new ScopeFilter(scope, call.fleet.sources);
  const ofFinding = await (await IncidentFinder.for(call, scope)).find({ findingId }, MOST_RECURRENCES + 1);
  return {
    ...(await withResponse(call, incident)),
    revisions: revisionsOf(incident.episodes.map((episode) => scopeEpisode(filter, episode))),
    recurrences: ofFinding
      .filter((other) => other.id !== id)
      .slice(0, MOST_RECURRENCES)
      .map(({ id, openedAt, closedAt }) => ({
        id,
        openedAt: timestamp(openedAt),
        closedAt: closedAt === undefined ? undefined : timestamp(closedAt),
      })),
    mayUpdate: scope.operates(managementCluster, object),
  };
}
