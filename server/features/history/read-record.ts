import type { Incident, IncidentRecord } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import { incidentOf, lastEpisode, lastSummary, revisionsOf, type HandedOver } from "@/lib/history/incidents/incident";
import { groupById } from "@/lib/kube/group-by";
import { timestamp } from "@/lib/kube/time";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Context } from "@/server/features/operation";
import type { HistoryCall } from "./context";
import { asSeen, IncidentFinder } from "./find-incidents";
import { circumstancesOf, type VisibleIncident } from "./read-circumstances";
import { scopeEpisode, scopeIncident } from "./scope";
import { Episodes } from "./tables/episodes";
import { IncidentTable } from "./tables/incidents";
import { causeOf } from "./tables/places";

const MOST_RECURRENCES = 10;

/** In the order of the ids, without those that are out of scope. */
export async function loadIncidents(
  { fleet, store }: Context,
  scope: Scope,
  ids: string[],
): Promise<VisibleIncident[]> {
  if (ids.length === 0) return [];
  const [stored, all] = await Promise.all([
    store.table(IncidentTable).byIds(ids),
    store.table(Episodes).ofIncidents(ids),
  ]);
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

function asIncident(filter: ScopeFilter, { facts, episodes }: VisibleIncident): Incident {
  return incidentOf(
    scopeIncident(filter, facts, episodes[0].managementCluster),
    lastSummary(scopeEpisode(filter, lastEpisode(episodes))),
    episodes.map((episode) => ({ openedAt: episode.openedAt, closed: episode.closed, places: [episode] })),
  );
}

/** Each incident, with what people and remedies did about it, and what went on around it. */
export async function withResponses(call: HistoryCall, incidents: readonly VisibleIncident[]): Promise<HandedOver[]> {
  const filter = new ScopeFilter(call.caller.scope, call.fleet.sources);
  const circumstances = await circumstancesOf(call, incidents);
  return incidents.map((incident) => ({ ...asIncident(filter, incident), ...circumstances(incident) }));
}

export async function readRecord(call: HistoryCall, id: string): Promise<IncidentRecord> {
  const { scope } = call.caller;
  const incident = await loadIncident(call, scope, id);
  const { id: findingId, managementCluster, object } = incident.facts.finding;
  const filter = new ScopeFilter(scope, call.fleet.sources);
  const ofFinding = await (await IncidentFinder.for(call, scope)).find({ findingId }, MOST_RECURRENCES + 1);
  const circumstances = await circumstancesOf(call, [incident]);
  return {
    ...asIncident(filter, incident),
    ...circumstances(incident),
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
