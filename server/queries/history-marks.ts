import type { Change } from "@/lib/api/changes";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";
import { rolloutKey } from "@/lib/views/history-marks";
import { scopeChanges, scopeOwners } from "@/server/auth/scope/incidents";
import type { FleetState } from "./query";

function inScope({ scope }: FleetState, changes: readonly Change[] = []): { changes?: Change[] } {
  const seen = scopeChanges(scope, changes);
  return seen.length > 0 ? { changes: seen } : {};
}

/** Adds to a finding its incident and the changes before it, as far as the caller may see them. */
export const withIncident =
  (fleet: FleetState) =>
  <Row extends Pick<Finding, "id" | "managementCluster" | "object" | "dueAt">>(finding: Row): Row => {
    const mark = finding.dueAt ? undefined : fleet.marks.incidents.get(finding.id);
    if (!mark) return finding;
    const incident = { id: mark.id, ...scopeOwners(fleet.scope, finding, mark) };
    return { ...finding, incident, ...inScope(fleet, mark.changes) };
  };

export const withChanges =
  (fleet: FleetState) =>
  (rollout: Rollout): Rollout => ({
    ...rollout,
    ...inScope(fleet, fleet.marks.rolloutChanges.get(rolloutKey(rollout))),
  });
