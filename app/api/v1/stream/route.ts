import { route } from "@/app/_server/access";
import { parseQuery, streamQuery } from "@/app/_server/query";
import { eventStreamResponse } from "@/app/_server/responses";
import { FLEET_VIEW } from "@/components/live/view-key";
import { triageRequest } from "@/components/triage/triage-url";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET({ streamViews }, request) {
    const { view: views = [FLEET_VIEW, triageRequest()] } = parseQuery(streamQuery, request);
    // Next neither reads nor cancels the body of an answer to HEAD, which would hold its place for good.
    if (request.method === "HEAD") return eventStreamResponse(new ReadableStream());
    return eventStreamResponse(streamViews(views, request.signal));
  },
});
