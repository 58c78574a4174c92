import { connection } from "next/server";
import { problemOf } from "@/lib/api/problem";
import { assertOwnWrite } from "./cross-site";
import { problemResponse } from "./responses";
import { arrive, sharedServices, type Arrival } from "./visit";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;
type Method = (typeof METHODS)[number];

export type Handlers<Given> = Partial<Record<Method, (given: Given, request: Request) => Response | Promise<Response>>>;

/** Gives a handler for every method, because Next would refuse the others with an empty body. `admit` may refuse. */
export function serveMethods<Given>(admit: (arrival: Arrival) => Given, handlers: Handlers<Given>) {
  const allow = Object.keys(handlers).join(", ");

  const wrap = (method: Method) => async (request: Request) => {
    // Outside the try, because Next stops a build-time render by throwing here.
    await connection();
    try {
      const arrival = await arrive();
      const given = admit(arrival);
      const handle = handlers[method];
      if (!handle)
        return problemResponse({ status: 405, title: "Method not allowed", detail: `Use ${allow}.` }, { allow });
      if (method !== "GET") assertOwnWrite(request, arrival.services.publicUrl);
      return await handle(given, request);
    } catch (error) {
      const problem = problemOf(error);
      if (problem) return problemResponse(problem);
      sharedServices().log.error({ err: error, path: new URL(request.url).pathname }, "A request failed");
      return problemResponse({ status: 500, title: "Internal error", detail: "Refloat's log has the cause." });
    }
  };

  return Object.fromEntries(METHODS.map((method) => [method, wrap(method)])) as Record<Method, ReturnType<typeof wrap>>;
}
