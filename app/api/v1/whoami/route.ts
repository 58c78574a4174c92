import { notSignedIn, openRoute } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";

export const { GET, POST, PUT, PATCH, DELETE } = openRoute({
  GET({ me }) {
    if (!me) throw notSignedIn();
    return jsonResponse(me);
  },
});
