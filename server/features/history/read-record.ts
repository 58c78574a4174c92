import type { IncidentRecord } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import { revisionsOf } from "@/lib/history/incidents/incident";
import { groupById } from "@/lib/kube/group-by";
import { timestamp } from "@/lib/kube/time";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Context } from "@/server/features/operation";
import type { HistoryCall } from "./context";
import { asSeen, IncidentFinder } from "./find-incidents";
import { withCircumstances, type VisibleIncident } from "./read-circumstances";
import { scopeEpisode } from "./scope";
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

export async function readRecord(call: HistoryCall, id: string): Promise<IncidentRecord> {
  const { scope } = call.caller;
  const incident = await loadIncident(call, scope, id);
  const { id: findingId, managementCluster, object } = incident.facts.finding;
  const filter = new ScopeFilter(scope, call.fleet.sources);
  const ofFinding = await (await IncidentFinder.for(call, scope)).find({ findingId }, MOST_RECURRENCES + 1);
  const [told] = await withCircumstances(call, [incident]);
  return {
    ...told!,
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
