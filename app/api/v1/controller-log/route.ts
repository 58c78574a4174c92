import { route } from "@/app/_server/access";
import { parseQuery } from "@/app/_server/query";
import { jsonResponse } from "@/app/_server/responses";
import { controllerLogQuery } from "@/lib/api/controller-log";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ readControllerLog }, request) =>
    jsonResponse(await readControllerLog(parseQuery(controllerLogQuery, request))),
});
