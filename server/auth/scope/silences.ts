// What a scope sees of a silence or a maintenance window that it did not make, but that keeps its findings from paging.
import type { MaintenanceWindow, Silence } from "@/lib/api/silences";
import { SHARED } from "@/lib/capi/names";
import { displayName } from "@/lib/kube/identity";
import { coverageOf, type LabelledCluster } from "@/lib/silences/maintenance";
import type { Scope } from "./scope";
import { WITHHELD } from "./scope-filter";

export const BY_WHOM_WITHHELD = { actor: "an operator", reason: WITHHELD };

/** A maintenance window belongs to its own namespace, or to the whole management cluster, and not to the finding's. */
export const seesSilence = (scope: Scope, { managementCluster, namespace, object, maintenance }: Silence): boolean =>
  maintenance ? scope.sees(managementCluster, namespace) : scope.seesObject(managementCluster, object);

/** A window is scoped, and named in the audit log, like an object of its namespace. */
export const windowObject = ({ id, namespace = SHARED }: Pick<MaintenanceWindow, "id" | "namespace">): string =>
  displayName({ kind: "MaintenanceWindow", namespace, name: id });

/**
 * With only the management clusters in scope. A wider window that covers one of `ownClusters` shows its times, and not
 * who planned it, why, or for whom else. Any other gives nothing.
 */
export function scopeWindow<Window extends MaintenanceWindow>(
  scope: Scope,
  window: Window,
  ownClusters: readonly LabelledCluster[] = [],
): Window | undefined {
  const managementClusters = window.managementClusters.filter((name) => scope.seesObject(name, windowObject(window)));
  if (managementClusters.length > 0) return { ...window, managementClusters };
  const covered = new Set(ownClusters.filter(coverageOf(window)).map(({ managementCluster }) => managementCluster));
  if (covered.size === 0) return undefined;
  return { ...window, ...BY_WHOM_WITHHELD, labelSelector: "", managementClusters: [...covered], withheld: true };
}
