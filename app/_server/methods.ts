import { connection } from "next/server";
import { problemOf } from "@/lib/api/problem";
import { assertOwnWrite } from "./cross-site";
import { problemResponse } from "./responses";
import { arrive, sharedServices, type Arrival } from "./visit";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;
type Method = (typeof METHODS)[number];

type ByMethod<Given> = Partial<Record<Method, (given: Given, request: Request) => Response | Promise<Response>>>;

/** A file that serves several paths gives a function, which picks the handlers for each request. */
export type Handlers<Given> = ByMethod<Given> | ((given: Given, request: Request) => ByMethod<Given>);

/** Gives a handler for every method, because Next would refuse the others with an empty body. `admit` may refuse. */
export function serveMethods<Given>(admit: (arrival: Arrival) => Given, handlers: Handlers<Given>) {
  const wrap = (method: Method) => async (request: Request) => {
    // Outside the try, because Next stops a build-time render by throwing here.
    await connection();
    try {
      const arrival = await arrive();
      const given = admit(arrival);
      const byMethod = typeof handlers === "function" ? handlers(given, request) : handlers;
      const allow = Object.keys(byMethod).join(", ");
      const handle = byMethod[method];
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
