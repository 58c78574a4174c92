import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse, problemResponse } from "@/app/_server/responses";
import { groupActionRequest } from "@/lib/api/actions";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  async POST({ actions }, request) {
    const { problem, ...result } = await actions.runGroup(await parseBody(groupActionRequest, request));
    return problem ? problemResponse({ ...problem, ...result }) : jsonResponse(result);
  },
});
