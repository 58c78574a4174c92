import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { stopGroupRequest } from "@/lib/api/actions";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  async POST({ actions }, request) {
    return jsonResponse(await actions.stopGroup((await parseBody(stopGroupRequest, request)).id));
  },
});
