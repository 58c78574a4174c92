import { route } from "@/app/_server/access";
import { markdownResponse } from "@/app/_server/responses";
import { handoverQuery } from "@/lib/api/incidents";
import { parseQuery } from "@/lib/api/parse-query";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ incidents }, request) =>
    markdownResponse(await incidents.handover(parseQuery(handoverQuery, request)), "refloat-handover.md"),
});
