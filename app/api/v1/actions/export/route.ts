import { route } from "@/app/_server/access";
import { jsonLinesResponse } from "@/app/_server/responses";
import { actionFilter } from "@/lib/api/actions";
import { parseQuery } from "@/lib/api/parse-query";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: ({ actions }, request) =>
    jsonLinesResponse(actions.export(parseQuery(actionFilter, request)), "refloat-audit.jsonl"),
});
