import { route } from "@/app/_server/access";
import { parseQuery } from "@/app/_server/query";
import { jsonResponse } from "@/app/_server/responses";
import { movesQuery } from "@/lib/api/moves";
import { refusal } from "@/lib/api/problem";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET({ fleet }, request) {
    const result = fleet.moves(parseQuery(movesQuery, request));
    // To a pipeline an empty list means that its move has finished.
    if (result.total === 0 && !fleet.isReady()) {
      throw refusal(503, "Not ready", "None found so far, but a management cluster is still being read.");
    }
    return jsonResponse(result);
  },
});
