import type { ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { MaintenanceWindow, Silence } from "@/lib/api/silences";
import type { SilenceRow } from "@/lib/api/views";
import { compareText } from "@/lib/api/words";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import type { SilenceMap } from "@/lib/silences/silences";
import type { Scope } from "@/server/auth/scope/scope";
import type { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { BY_WHOM_WITHHELD, seesSilence, windowObject } from "@/server/auth/scope/silences";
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

/** A finding outside the scope still shows that it is silenced, but not by whom or why. */
export const scopeSilenceMarks = (filter: ScopeFilter, silences: SilenceMap): SilenceMap =>
  new Map(
    [...silences].map(([id, silence]) => [
      id,
      seesSilence(filter.scope, silence) ? scopeSilence(filter, silence) : { ...silence, ...BY_WHOM_WITHHELD },
    ]),
  );

const MOST_NAMESPACES = 20;

/** Undefined for someone who may plan a window for all namespaces. Others must name one, such as these of their clusters. */
export function namespacesToPlanIn(
  scope: Scope,
  managementClusters: readonly string[],
  clusters: readonly ClusterSummary[],
): string[] | undefined {
  const operates = (name: string, namespace?: string) => scope.operates(name, windowObject({ id: "new", namespace }));
  if (managementClusters.some((name) => operates(name))) return undefined;
  const own = clusters.filter(({ managementCluster, namespace }) => operates(managementCluster, namespace));
  return [...new Set(own.map(({ namespace }) => namespace))].sort(compareNaturally).slice(0, MOST_NAMESPACES);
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
