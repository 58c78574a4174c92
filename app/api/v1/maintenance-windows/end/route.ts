import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse } from "@/app/_server/responses";
import { endMaintenanceRequest } from "@/lib/api/maintenance";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  POST: async ({ maintenance }, request) =>
    jsonResponse(await maintenance.end(await parseBody(endMaintenanceRequest, request))),
});
