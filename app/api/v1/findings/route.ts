import { route } from "@/app/_server/access";
import { parseQuery } from "@/app/_server/query";
import { jsonResponse } from "@/app/_server/responses";
import { findingsQuery } from "@/lib/api/findings";
import { refusal } from "@/lib/api/problem";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET({ fleet }, request) {
    const result = fleet.findings(parseQuery(findingsQuery, request));
    // To a script an empty list means all clear. Findings that are already known need not wait for a slow source.
    if (result.total === 0 && !fleet.isReady()) {
      throw refusal(503, "Not ready", "Nothing found so far, but a management cluster is still being read.");
    }
    return jsonResponse(result);
  },
});
