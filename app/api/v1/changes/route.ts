import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { changesQuery } from "@/lib/api/changes";
import { parseQuery } from "@/lib/api/parse-query";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ history }, request) => jsonResponse(await history.changes(parseQuery(changesQuery, request))),
});
