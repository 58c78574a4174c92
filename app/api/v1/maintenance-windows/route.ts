import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { maintenanceQuery, maintenanceRequest } from "@/lib/api/maintenance";
import { parseQuery } from "@/lib/api/parse-query";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET({ fleet }, request) {
    const { windows, total, nextCursor } = fleet.get("maintenanceWindows", parseQuery(maintenanceQuery, request));
    return jsonResponse({ windows, total, nextCursor });
  },

  POST: async ({ maintenance }, request) =>
    jsonResponse(await maintenance.add(await parseBody(maintenanceRequest, request))),
});
