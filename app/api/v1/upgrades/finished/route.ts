import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { parseQuery } from "@/lib/api/parse-query";
import { finishedQuery } from "@/lib/api/upgrades";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ upgrades }, request) => jsonResponse(await upgrades.finished(parseQuery(finishedQuery, request))),
});
