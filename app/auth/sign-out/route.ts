import { openRoute } from "@/app/_server/access";
import { flowOf, redirectResponse } from "@/app/_server/sign-in";

export const { GET, POST, PUT, PATCH, DELETE } = openRoute({
  POST: async (open) => redirectResponse(await flowOf(open).signOut(open.visit)),
});
