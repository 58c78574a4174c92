import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { parseQuery } from "@/lib/api/parse-query";
import { silenceRequest, silencesQuery } from "@/lib/api/silences";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: ({ silences }, request) => jsonResponse(silences.list(parseQuery(silencesQuery, request))),

  POST: async ({ silences }, request) => jsonResponse(await silences.add(await parseBody(silenceRequest, request))),
});
