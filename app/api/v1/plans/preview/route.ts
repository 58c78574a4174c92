import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { parseQuery } from "@/lib/api/parse-query";
import { previewQuery } from "@/lib/api/plans";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ previewPlan }, request) => jsonResponse(await previewPlan(parseQuery(previewQuery, request))),
});
