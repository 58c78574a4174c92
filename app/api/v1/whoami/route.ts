import { signedInRoute } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";

export const { GET, POST, PUT, PATCH, DELETE } = signedInRoute({ GET: (me) => jsonResponse(me) });
