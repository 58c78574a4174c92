import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";
import { jsonResponse, problemResponse } from "@/app/_server/responses";
import { actionRequest, actionsQuery, type ActionProblem } from "@/lib/api/actions";
import { parseQuery } from "@/lib/api/parse-query";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET: async ({ actions }, request) => jsonResponse(await actions.list(parseQuery(actionsQuery, request))),

  async POST({ actions }, request) {
    const { action, problem } = await actions.run(await parseBody(actionRequest, request));
    if (!problem) return jsonResponse(action);
    const explained: ActionProblem = { ...problem, action };
    return problemResponse(explained);
  },
});
