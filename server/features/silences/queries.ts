import { pageInput } from "@/lib/api/filters";
import { maintenanceFilter, maintenanceResult, type ListedWindow } from "@/lib/api/silences";
import { page } from "@/lib/lists/paging";
import { coverageOf } from "@/lib/silences/maintenance";
import { scopeWindow } from "@/server/auth/scope/silences";
import { defineQuery, select } from "@/server/features/query";
import { namespacesToPlanIn, operatesWindow } from "./scope";

export const maintenanceWindows = defineQuery({
  input: maintenanceFilter.shape,
  viewInput: pageInput(50),
  // Each window is scoped here, before the list is filtered and paged.
  scope: "prefiltered",
  compute(fleet, input) {
    const { diagnosis, records, scope, sources } = fleet;
    const { managementCluster, labelSelector } = input;
    const selected = select(fleet, { labelSelector });
    const matching = records.windows.flatMap((whole) => {
      const seen = scopeWindow(scope, whole, diagnosis.clusters());
      if (!seen || (managementCluster !== undefined && !seen.managementClusters.includes(managementCluster))) return [];
      return !labelSelector || selected.some(coverageOf(whole)) ? [{ whole, seen }] : [];
    });
    const { rows, ...position } = page(matching, input);
    const listed = rows.map(({ whole, seen }): ListedWindow => ({
      ...seen,
      clusterCount: diagnosis.clusters().filter(coverageOf(whole)).length,
      mayEnd: operatesWindow(scope, whole),
    }));
    const names = sources.map(({ name }) => name);
    return { windows: listed, namespacesToPlanIn: namespacesToPlanIn(scope, names, diagnosis.clusters()), ...position };
  },
  route: {
    path: "/api/v1/maintenance-windows",
    operationId: "listMaintenanceWindows",
    summary: "The maintenance windows that have not ended",
    result: maintenanceResult,
  },
});
