import type { MaintenanceWindow } from "@/lib/api/maintenance";
import { SHARED } from "@/lib/capi/tenancy";
import { displayName } from "@/lib/kube/identity";
import type { Scope } from "./scope";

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
