import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { updateRequest } from "@/lib/api/incidents";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  POST: async ({ incidents }, request) => jsonResponse(await incidents.update(await parseBody(updateRequest, request))),
});
