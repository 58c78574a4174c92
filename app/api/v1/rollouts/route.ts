import { route } from "@/app/_server/access";
import { parseQuery } from "@/app/_server/query";
import { jsonResponse } from "@/app/_server/responses";
import { refusal } from "@/lib/api/problem";
import { rolloutsQuery } from "@/lib/api/rollouts";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET({ fleet }, request) {
    const result = fleet.rollouts(parseQuery(rolloutsQuery, request));
    // To a pipeline an empty list means that its upgrade has finished.
    if (result.total === 0 && !fleet.isReady()) {
      throw refusal(503, "Not ready", "None found so far, but a management cluster is still being read.");
    }
    return jsonResponse(result);
  },
});
