import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { incidentsQuery } from "@/lib/api/incidents";
import { parseQuery } from "@/lib/api/parse-query";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ incidents }, request) => jsonResponse(await incidents.list(parseQuery(incidentsQuery, request))),
});
