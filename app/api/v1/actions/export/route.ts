import { route } from "@/app/_server/access";
import { parseQuery } from "@/app/_server/query";
import { jsonLinesResponse } from "@/app/_server/responses";
import { actionFilter } from "@/lib/api/actions";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: ({ actions }, request) =>
    jsonLinesResponse(actions.export(parseQuery(actionFilter, request)), "refloat-audit.jsonl"),
});
