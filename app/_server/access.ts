// The only way from a page or a route to the server. Whatever decides who may see what belongs here.
import { connection } from "next/server";
import type { ReactNode } from "react";
import { problemOf } from "@/lib/api/problem";
import type { ViewRequest } from "@/lib/api/views";
import type { Actions } from "@/server/actions/actions";
import type { Caller } from "@/server/actions/context";
import type { FleetReader } from "@/server/fleet/fleet-reader";
import type { History } from "@/server/history/history";
import type { ServicesKey, SharedServices } from "@/server/http/services";
import type { Silences } from "@/server/silences/silences";
import { assertOwnWrite } from "./cross-site";
import { problemResponse } from "./responses";

/** What the caller may reach. */
export interface Access {
  caller: Caller;
  fleet: FleetReader;
  actions: Actions;
  silences: Silences;
  history: History;
  readRuleReference: () => Promise<string>;
  streamViews: (requests: readonly ViewRequest[]) => ReadableStream<Uint8Array>;
}

function sharedServices(): SharedServices {
  const key = Symbol.for("refloat.services" satisfies ServicesKey);
  const services = Reflect.get(globalThis, key) as SharedServices | undefined;
  if (!services) throw new Error('These pages need Refloat\'s own server. Use "refloat serve" or "npm run dev".');
  return services;
}

async function grantAccess(): Promise<Access> {
  // Tells Next to render for each request, and never at build time.
  await connection();
  const { fleet, actions, silences, history, readRuleReference, localCaller, streams } = sharedServices();
  return {
    caller: localCaller,
    fleet,
    actions,
    silences,
    history,
    readRuleReference,
    streamViews: (requests) => streams.open(fleet, requests),
  };
}

/** Wraps a page or a layout. */
export function page<Props>(render: (access: Access, props: Props) => ReactNode | Promise<ReactNode>) {
  return async (props: Props): Promise<ReactNode> => render(await grantAccess(), props);
}

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;
type Method = (typeof METHODS)[number];
type Handler = (access: Access, request: Request) => Response | Promise<Response>;

/** Wraps a route. It gives a handler for every method, because Next would refuse the others with an empty body. */
export function route(handlers: Partial<Record<Method, Handler>>) {
  const allow = Object.keys(handlers).join(", ");

  const wrap = (method: Method) => async (request: Request) => {
    const access = await grantAccess();
    const handle = handlers[method];
    if (!handle) {
      return problemResponse({ status: 405, title: "Method not allowed", detail: `Use ${allow}.` }, { allow });
    }
    try {
      if (method !== "GET") assertOwnWrite(request);
      return await handle(access, request);
    } catch (error) {
      const problem = problemOf(error);
      if (problem) return problemResponse(problem);
      sharedServices().log.error({ err: error, path: new URL(request.url).pathname }, "A request failed");
      return problemResponse({ status: 500, title: "Internal error", detail: "Refloat's log has the cause." });
    }
  };

  return Object.fromEntries(METHODS.map((method) => [method, wrap(method)])) as Record<Method, ReturnType<typeof wrap>>;
}
