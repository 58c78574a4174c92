import { maintenanceFilter, type ListedWindow } from "@/lib/api/maintenance";
import { pageInput } from "@/lib/api/paging";
import { narrow } from "@/lib/views/clusters";
import { coverageOf } from "@/lib/views/maintenance";
import { page } from "@/lib/views/paging";
import { operatesWindow, scopeWindow } from "@/server/auth/scope/maintenance";
import { defineQuery } from "./query";

/** Its route is a file under app/, because it also takes a POST. */
export const maintenanceWindows = defineQuery({
  input: maintenanceFilter.shape,
  viewInput: pageInput(50),
  // Each window is scoped here, before the list is filtered and paged.
  scope: "prefiltered",
  compute({ diagnosis, windows, scope }, input) {
    const { managementCluster, labelSelector } = input;
    const selected = narrow(diagnosis.clusters(), { labelSelector });
    const matching = windows.flatMap((whole) => {
      const seen = scopeWindow(scope, whole);
      if (!seen || (managementCluster !== undefined && !seen.managementClusters.includes(managementCluster))) return [];
      return !labelSelector || selected.some(coverageOf(whole)) ? [{ whole, seen }] : [];
    });
    const { rows, ...position } = page(matching, input);
    const listed = rows.map(({ whole, seen }): ListedWindow => ({
      ...seen,
      clusterCount: diagnosis.clusters().filter(coverageOf(whole)).length,
      mayEnd: operatesWindow(scope, whole),
    }));
    return { windows: listed, ...position };
  },
});
