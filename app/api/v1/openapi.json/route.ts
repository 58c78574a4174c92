import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { openApiDocument } from "@/lib/api/openapi";

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: () => jsonResponse(openApiDocument()) });
