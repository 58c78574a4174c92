import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { tokenRequest } from "@/lib/api/tokens";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ tokens }) => jsonResponse(await tokens.list()),

  POST: async ({ tokens }, request) => jsonResponse(await tokens.create(await parseBody(tokenRequest, request))),
});
