import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { parseQuery } from "@/lib/api/parse-query";
import { timelineQuery } from "@/lib/api/timeline";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ history }, request) => jsonResponse(await history.timeline(parseQuery(timelineQuery, request))),
});
