import type { Change } from "@/lib/api/changes";
import type { Finding } from "@/lib/api/findings";
import type { Incident } from "@/lib/api/incidents";
import type { Rollout } from "@/lib/api/rollouts";
import type { Episode } from "@/lib/history/episode";
import type { IncidentFacts } from "@/lib/history/incidents/incident";
import type { Wording } from "@/lib/history/revisions";
import type { Scope } from "@/server/auth/scope/scope";
import { OUTSIDE_ADVICE, type ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { FleetState } from "@/server/features/query";
import { rolloutKey } from "@/server/fleet/records";

type Cause = Pick<Finding, "managementCluster" | "object">;
type Owners = Pick<Incident, "acknowledgedBy" | "assignee">;

export const scopeChanges = (scope: Scope, changes: readonly Change[]): Change[] =>
  changes.filter(({ managementCluster, object }) => scope.seesObject(managementCluster, object));

/** A tenant whose cluster is held up from outside learns that someone is on it, but not who. */
function scopeOwners(scope: Scope, cause: Cause, { acknowledgedBy, assignee }: Owners): Owners {
  if (scope.seesObject(cause.managementCluster, cause.object)) return { acknowledgedBy, assignee };
  return { acknowledgedBy: acknowledgedBy && "an operator", assignee: assignee && "an operator" };
}

/** `place` is a management cluster in which the scope sees one of its episodes. */
export function scopeIncident(filter: ScopeFilter, facts: IncidentFacts, place: string): IncidentFacts {
  const { scope } = filter;
  if (scope.seesEverything) return facts;
  const { finding } = facts;
  const home = finding.managementCluster;
  // What an earlier release stored has no advice, and too little evidence to tell whether it was worded from a twin.
  const summary = finding.advice ? filter.summary(finding) : filter.storedSummary(finding);
  const managementCluster = scope.seesObject(home, finding.object) ? home : place;
  return {
    ...facts,
    ...scopeOwners(scope, finding, facts),
    changes: scopeChanges(scope, facts.changes),
    finding: {
      ...finding,
      ...(!filter.seesCause(finding) && { advice: OUTSIDE_ADVICE, runbook: undefined }),
      managementCluster,
      object: filter.object(managementCluster, finding.object),
      summary,
      evidence: finding.evidence.filter((cited) => scope.seesObject(cited.managementCluster ?? home, cited.object)),
    },
  };
}

/** Each wording is narrowed by itself, because a finding's object and evidence may move to another namespace. */
export function scopeEpisode(filter: ScopeFilter, episode: Episode): Episode {
  const { managementCluster, finding } = episode;
  const scopeSummary = ({ object, summary }: Pick<Wording, "object" | "summary">) => ({
    object: filter.object(managementCluster, object),
    summary: filter.storedSummary({ rule: finding.rule, managementCluster, object, summary }),
  });
  const isInScope = ({ managementCluster, object }: NonNullable<Wording["message"]>) =>
    filter.scope.seesObject(managementCluster, object);
  const scopeWording = <Kept extends Wording>(wording: Kept): Kept => ({
    ...wording,
    ...scopeSummary(wording),
    message: wording.message && isInScope(wording.message) ? wording.message : undefined,
  });
  return {
    ...episode,
    finding: {
      ...scopeWording(finding),
      revisions: finding.revisions?.map(scopeWording),
      last: finding.last && scopeSummary(finding.last),
    },
  };
}

function inScope({ scope }: FleetState, changes: readonly Change[] = []): { changes?: Change[] } {
  const seen = scopeChanges(scope, changes);
  return seen.length > 0 ? { changes: seen } : {};
}

/** Adds to a finding its incident and the changes before it, as far as the caller may see them. */
export const withIncident =
  (fleet: FleetState) =>
  <Row extends Pick<Finding, "id" | "managementCluster" | "object" | "dueAt">>(finding: Row): Row => {
    const mark = finding.dueAt ? undefined : fleet.records.incidents.get(finding.id);
    if (!mark) return finding;
    const incident = { id: mark.id, ...scopeOwners(fleet.scope, finding, mark) };
    return { ...finding, incident, ...inScope(fleet, mark.changes) };
  };

export const withChanges =
  (fleet: FleetState) =>
  (rollout: Rollout): Rollout => ({
    ...rollout,
    ...inScope(fleet, fleet.records.rolloutChanges.get(rolloutKey(rollout))),
  });
