import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: ({ fleet, queryApi }, request) => jsonResponse(fleet.view(queryApi.parseView(request))),
});
