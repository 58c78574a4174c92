import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { parseQuery } from "@/app/_server/query";
import { jsonResponse } from "@/app/_server/responses";
import { silenceRequest, silencesQuery } from "@/lib/api/silences";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: ({ silences }, request) => jsonResponse(silences.list(parseQuery(silencesQuery, request))),

  POST: async ({ silences }, request) => jsonResponse(await silences.add(await parseBody(silenceRequest, request))),
});
