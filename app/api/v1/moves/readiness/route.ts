import { route } from "@/app/_server/access";
import { parseQuery } from "@/app/_server/query";
import { jsonResponse } from "@/app/_server/responses";
import { readinessQuery } from "@/lib/api/moves";
import { refusal } from "@/lib/api/problem";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  GET({ fleet }, request) {
    const readiness = fleet.moveReadiness(parseQuery(readinessQuery, request));
    if (readiness) return jsonResponse(readiness);
    if (!fleet.isReady()) throw refusal(503, "Not ready", "A management cluster is still being read.");
    throw refusal(404, "Not found", "No cluster is in view there, or the target is not another management cluster.");
  },
});
