import type { Finding } from "@/lib/api/findings";
import type { MaintenanceWindow, Silence } from "@/lib/api/silences";
import type { SilenceRow } from "@/lib/api/views";
import { compareText } from "@/lib/api/words";
import { SHARED } from "@/lib/capi/names";
import { displayName } from "@/lib/kube/identity";
import type { SilenceMap } from "@/lib/silences/silences";
import type { Scope } from "@/server/auth/scope/scope";
import { WITHHELD, type ScopeFilter } from "@/server/auth/scope/scope-filter";
import { withIncident } from "@/server/features/history/scope";
import type { FleetState } from "@/server/features/query";

/** For a silence whose object is in scope. */
export function scopeSilence(filter: ScopeFilter, silence: Silence): Silence {
  const { managementCluster, cluster, rule = "" } = silence;
  const seesCluster = filter.scope.sees(managementCluster, cluster?.split("/")[0] ?? "");
  return {
    ...silence,
    summary: filter.storedSummary({ ...silence, rule }),
    cluster: seesCluster ? cluster : undefined,
    clusterIds: silence.clusterIds?.filter((id) => filter.scope.sees(id.managementCluster, id.namespace)),
  };
}

/** A maintenance window belongs to its own namespace, or to the whole management cluster, and not to the finding's. */
const seesWhole = ({ scope }: ScopeFilter, { managementCluster, namespace, object, maintenance }: Silence): boolean =>
  maintenance ? scope.sees(managementCluster, namespace) : scope.seesObject(managementCluster, object);

/** A finding outside the scope still shows that it is silenced, but not by whom or why. */
export const scopeSilenceMarks = (filter: ScopeFilter, silences: SilenceMap): SilenceMap =>
  new Map(
    [...silences].map(([id, silence]) => [
      id,
      seesWhole(filter, silence)
        ? scopeSilence(filter, silence)
        : { ...silence, actor: "an operator", reason: WITHHELD },
    ]),
  );

type Place = Pick<MaintenanceWindow, "id" | "namespace">;

/** A window is scoped, and named in the audit log, like an object of its namespace. */
export const windowObject = ({ id, namespace = SHARED }: Place): string =>
  displayName({ kind: "MaintenanceWindow", namespace, name: id });

/** With only the management clusters in scope. Nothing if there is none. */
export function scopeWindow<Window extends MaintenanceWindow>(scope: Scope, window: Window): Window | undefined {
  const managementClusters = window.managementClusters.filter((name) => scope.seesObject(name, windowObject(window)));
  return managementClusters.length > 0 ? { ...window, managementClusters } : undefined;
}

export const operatesWindow = (scope: Scope, window: MaintenanceWindow): boolean =>
  window.managementClusters.every((name) => scope.operates(name, windowObject(window)));

export const offerSilence =
  (fleet: FleetState) =>
  <Row extends Pick<Finding, "id" | "managementCluster" | "object" | "dueAt">>(finding: Row) => ({
    ...withIncident(fleet)(finding),
    maySilence: fleet.maySilence(finding.id),
  });

/** A silence still applies if its finding returns, so it must be listed and can be lifted. The newest come first. */
export function silencesWithoutFinding(
  { diagnosis, silences, scope, maySilence }: FleetState,
  passes: (silence: Silence) => boolean = () => true,
): SilenceRow[] {
  if (silences.size === 0) return [];
  const open = new Set(diagnosis.findings().map(({ id }) => id));
  return [...silences.values()]
    .filter(
      ({ findingId, managementCluster, object }) => !open.has(findingId) && scope.seesObject(managementCluster, object),
    )
    .filter(passes)
    .sort((a, b) => compareText(b.createdAt, a.createdAt))
    .map(({ clusterIds, ...silence }) => ({ ...silence, mayLift: maySilence(silence.findingId) }));
}
