import { route } from "@/app/_server/access";
import { parseQuery, viewQuery } from "@/app/_server/query";
import { jsonResponse } from "@/app/_server/responses";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: ({ fleet }, request) => jsonResponse(fleet.view(parseQuery(viewQuery, request).view)),
});
