// Serves the route of every query in server/queries.
import { route } from "@/app/_server/access";
import { jsonResponse } from "@/app/_server/responses";
import { refusal } from "@/lib/api/problem";

export const { GET, POST, PUT, PATCH, DELETE } = route(({ fleet, queryApi }, request) => {
  // Next has removed the base path by now.
  const { pathname } = new URL(request.url);
  const answer = queryApi.routeAt(pathname);
  if (!answer) throw refusal(404, "Not found", `There is no route ${pathname}.`);
  return { GET: () => jsonResponse(answer(fleet, request)) };
});
