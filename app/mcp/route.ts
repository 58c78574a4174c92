import { z } from "zod";
import { route } from "@/app/_server/access";
import { parseBody } from "@/app/_server/body";

export const { GET, POST, PUT, PATCH, DELETE } = route({
  POST: async ({ serveMcp }, request) => serveMcp(request, await parseBody(z.unknown(), request)),
});
