import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { controllerLogQuery } from "@/lib/api/controller-log";
import { parseQuery } from "@/lib/api/parse-query";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ readControllerLog }, request) =>
    jsonResponse(await readControllerLog(parseQuery(controllerLogQuery, request))),
});
