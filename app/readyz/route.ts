import { openRoute } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { refusal } from "@/lib/api/problem";

export const { GET, POST, PUT, PATCH, DELETE } = openRoute({
  GET({ isReady }) {
    if (!isReady()) throw refusal(503, "Not ready", "A management cluster is still being read.");
    return jsonResponse({ status: "ok" });
  },
});
