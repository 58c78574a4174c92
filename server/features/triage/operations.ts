import { z } from "zod";
import { objectSearch, objectSearchResult } from "@/lib/api/clusters";
import { defineOperation } from "@/server/features/operation";
import * as search from "./search-objects";

/** It reads every object, a slice at a time, so it is no query that a page could keep as a live view. */
export const searchObjects = defineOperation({
  route: "GET /api/v1/search",
  summary: "Objects by name, and Machines by Node, address or provider ID",
  query: z.strictObject(objectSearch.shape),
  result: objectSearchResult,
  run({ fleet, caller: { scope }, request }, { text }) {
    const readers = fleet.sources.flatMap(({ name }) => (scope.knows(name) && fleet.diagnosis.reader(name)) || []);
    return search.searchObjects(readers, text, scope, request.signal);
  },
});
