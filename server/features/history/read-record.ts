import { clusterIdOf, sameCluster } from "@/lib/api/cluster-id";
import type { IncidentRecord } from "@/lib/api/incidents";
import { refusal } from "@/lib/api/problem";
import {
  incidentOf,
  lastEpisode,
  lastSummary,
  lifetimeOf,
  revisionsOf,
  timesOf,
  type IncidentFacts,
} from "@/lib/history/incidents/incident";
import { seconds } from "@/lib/kube/time";
import { AuditLog } from "@/server/audit/audit-log";
import type { StoredAction } from "@/server/audit/record";
import type { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Context } from "@/server/features/operation";
import { scopeAction } from "@/server/features/remedies/scope";
import { findIncidents, visibleEpisode } from "./find-incidents";
import { scopeEpisode, scopeIncident } from "./scope";
import type { StoredEpisode } from "./tables/episodes";
import { IncidentTable, IncidentUpdates } from "./tables/incidents";

const MOST_RECURRENCES = 10;

export interface VisibleIncident {
  /** Not narrowed to the scope. */
  facts: IncidentFacts;
  episodes: [StoredEpisode, ...StoredEpisode[]];
}

/** Refuses one that is out of scope as it does one that does not exist. */
export async function loadIncident({ fleet, store }: Context, scope: Scope, id: string): Promise<VisibleIncident> {
  const [stored, all] = await Promise.all([
    store.table(IncidentTable).byIds([id]),
    store.table(IncidentTable).episodesOf(id),
  ]);
  const facts = stored.get(id);
  const [first, ...others] = all.flatMap((episode) =>
    facts ? visibleEpisode(fleet, scope, episode, facts.finding) : [],
  );
  if (facts && first) return { facts, episodes: [first, ...others] };
  throw refusal(404, "No such incident", "No incident in your scope has this id. Its retention may have ended.");
}

async function actionsDuring({ fleet, store }: Context, { facts, episodes }: VisibleIncident) {
  const { finding } = facts;
  const { openedAt, closed } = lifetimeOf(episodes);
  // The audit log goes by Refloat's clock, and an episode by its management cluster's.
  const skew = fleet.diagnosis.timeIn(finding.managementCluster, Date.now()) - Date.now();
  const period = { from: openedAt - skew - seconds(1), to: closed ? closed.at - skew + seconds(1) : Date.now() };
  const named = episodes.slice(0, 100).map(({ namespace, name }) => `${namespace}/${name}`);
  const concerns = ({ managementCluster, object, cluster, findings }: StoredAction) =>
    findings?.some(({ id }) => id === finding.id) ||
    (managementCluster === finding.managementCluster && object === finding.object) ||
    (cluster && episodes.some((episode) => sameCluster(episode, clusterIdOf(managementCluster, cluster))));
  const actions = await store.table(AuditLog).during(finding, named, period);
  return actions.filter(concerns);
}

export async function readRecord(context: Context, scope: Scope, id: string): Promise<IncidentRecord> {
  const { fleet, store } = context;
  const incident = await loadIncident(context, scope, id);
  const { facts, episodes } = incident;
  const { id: findingId, managementCluster, object } = facts.finding;
  const filter = new ScopeFilter(scope, fleet.sources);
  const [updates, actions, ofFinding] = await Promise.all([
    // Notes on a shared cause may speak of any tenant.
    scope.seesObject(managementCluster, object) ? store.table(IncidentUpdates).of(id) : [],
    actionsDuring(context, incident),
    findIncidents(context, scope, { findingId }),
  ]);
  return {
    ...incidentOf(
      scopeIncident(filter, facts, episodes[0].managementCluster),
      lastSummary(scopeEpisode(filter, lastEpisode(episodes))),
      episodes,
    ),
    revisions: revisionsOf(episodes.map((episode) => scopeEpisode(filter, episode))),
    updates,
    actions: actions
      .filter((action) => scope.seesObject(action.managementCluster, action.object))
      .map((action) => scopeAction(filter, action)),
    recurrences: ofFinding
      .filter((other) => other.id !== id)
      .slice(0, MOST_RECURRENCES)
      .map((other) => ({ id: other.id, ...timesOf(other.rows) })),
    mayUpdate: scope.operates(managementCluster, object),
  };
}
