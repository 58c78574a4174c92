import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { groupSilenceRequest } from "@/lib/api/silences";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  POST: async ({ silences }, request) =>
    jsonResponse(await silences.addGroup(await parseBody(groupSilenceRequest, request))),
});
