import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { revokeRequest } from "@/lib/api/tokens";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  POST: async ({ tokens }, request) => jsonResponse(await tokens.revoke(await parseBody(revokeRequest, request))),
});
