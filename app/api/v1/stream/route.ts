import { route } from "@/app/_server/access";
import { eventStreamResponse } from "@/app/_server/responses";
import { FLEET_VIEW } from "@/components/live/view-key";
import { triageRequest } from "@/components/triage/triage-url";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET({ queryApi, streamViews }, request) {
    const views = queryApi.parseViews(request) ?? [FLEET_VIEW, triageRequest()];
    // Next never closes the body of an answer to HEAD, so a real stream would count against the caller's limit for ever.
    if (request.method === "HEAD") return eventStreamResponse(new ReadableStream());
    return eventStreamResponse(streamViews(views, request.signal));
  },
});
