import { openRoute } from "@/app/_server/access";
import { flowOf, redirectResponse } from "@/app/_server/sign-in";

export const { GET, POST, PUT, PATCH, DELETE } = openRoute({
  GET: async (open, { url }) => redirectResponse(await flowOf(open).finish(open.visit, new URL(url).searchParams)),
});
