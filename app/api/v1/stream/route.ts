import { route } from "@/app/_server/access";
import { parseQuery, streamQuery } from "@/app/_server/query";
import { eventStreamResponse } from "@/app/_server/responses";
import { FLEET_VIEW } from "@/components/live/view-key";
import { triageRequest } from "@/components/triage/triage-url";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET({ streamViews }, request) {
    const { view: views = [FLEET_VIEW, triageRequest()] } = parseQuery(streamQuery, request);
    return eventStreamResponse(streamViews(views));
  },
});
