import { z } from "zod";
import { pageInput } from "@/lib/api/filters";
import { providersResult } from "@/lib/api/providers";
import { page } from "@/lib/lists/paging";
import { defineQuery } from "@/server/features/query";
import { providerReport, providersGlance } from "./report";

export const providers = defineQuery({
  input: { managementCluster: z.string().optional() },
  viewInput: { ...pageInput(20), outagesFirst: z.boolean().optional() },
  // Only management clusters that are wholly in scope are listed, and a report names no other.
  scope: "prefiltered",
  compute({ diagnosis, sources, scope }, input) {
    const readers = sources
      .filter(({ name }) => scope.seesAllOf(name) && (input.managementCluster ?? name) === name)
      .flatMap(({ name }) => diagnosis.reader(name) ?? []);
    const first = readers.filter((reader) => input.outagesFirst && providersGlance(diagnosis, reader).state === "down");
    const { rows, ...position } = page([...new Set([...first, ...readers])], input);
    return { managementClusters: rows.map((reader) => providerReport(diagnosis, reader)), ...position };
  },
  toView: ({ managementClusters, ...position }) => ({ rows: managementClusters, ...position }),
  route: {
    path: "/api/v1/providers",
    operationId: "listProviders",
    summary: "Each management cluster's providers and webhooks",
    result: providersResult,
  },
});
