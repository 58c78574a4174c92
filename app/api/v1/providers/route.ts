import { route } from "@/app/_server/access";
import { parseQuery } from "@/app/_server/query";
import { jsonResponse } from "@/app/_server/responses";
import { providersQuery } from "@/lib/api/providers";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: ({ fleet }, request) => jsonResponse(fleet.providers(parseQuery(providersQuery, request))),
});
