import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { crashLogQuery } from "@/lib/api/controller-log";
import { parseQuery } from "@/lib/api/parse-query";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ readCrashLog }, request) => jsonResponse(await readCrashLog(parseQuery(crashLogQuery, request))),
});
