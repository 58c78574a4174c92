import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { planRequest } from "@/lib/api/plans";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  POST: async ({ actions }, request) => jsonResponse(await actions.plan(await parseBody(planRequest, request))),
});
