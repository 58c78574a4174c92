import type { Change } from "@/lib/api/changes";
import type { Finding } from "@/lib/api/findings";
import type { Incident } from "@/lib/api/incidents";
import type { IncidentFacts } from "@/lib/incidents/incident";
import type { Scope } from "./scope";
import type { ScopeFilter } from "./scope-filter";
import { OUTSIDE_ADVICE } from "./wording";

type Cause = Pick<Finding, "managementCluster" | "object">;
type Owners = Pick<Incident, "acknowledgedBy" | "assignee">;

export const scopeChanges = (scope: Scope, changes: readonly Change[]): Change[] =>
  changes.filter(({ managementCluster, object }) => scope.seesObject(managementCluster, object));

/** A tenant whose cluster is held up from outside learns that someone is on it, but not who. */
export function scopeOwners(scope: Scope, cause: Cause, { acknowledgedBy, assignee }: Owners): Owners {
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
