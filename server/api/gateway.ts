// Next gives pages, routes and the server each their own copy of every module, so they meet here, on `globalThis`.
import type { WhoAmI } from "@/lib/api/identity";
import { problemOf, refusal, type SessionProblem } from "@/lib/api/problem";
import { callerOf } from "@/server/auth/caller";
import { returnUrl } from "@/server/auth/oidc/return-url";
import type { Scope } from "@/server/auth/scope/scope";
import { isWrite } from "@/server/features/operation";
import type { Ask } from "@/server/features/operations";
import { jsonResponse, problemResponse } from "@/server/features/responses";
import { admit, assertOwnWrite, identify, signInPath, type Arrival } from "./admission";
import { fleetReaders, type FleetReader } from "./fleet-reader";
import { writeOnce } from "./idempotency";
import { OPERATIONS, operationsAt } from "./operations";
import { askInProcess, inputOf } from "./perform";
import type { FullCall, ServedServices } from "./services";

/** What a page may read for someone whom a binding names. All of it is narrowed to their scope. */
export interface Access {
  me: WhoAmI;
  fleet: FleetReader;
  ask: Ask;
}

/** What a page may know of anyone's visit. */
export interface PageVisit {
  me?: WhoAmI;
  /** Absent without a binding. */
  access?: Access;
  sessionProblem?: SessionProblem;
  signInPath: string;
  /** False without sign-in, and behind a proxy that does its own. */
  signsPeopleIn: boolean;
  hasDatabase: boolean;
  /** True if what the database holds ends with the process. */
  isDatabaseInMemory: boolean;
  /** Where to go after signing in: the wanted page if it is Refloat's own, else the front page. */
  returnUrl: (wanted: string | null) => string;
}

export type GatewayKey = "refloat.gateway";

/** Stands in for the caller of an operation that is open to strangers. */
const NOBODY = callerOf({ name: "", signedInBy: "local", groups: [], groupsWithheld: false }, []);

export class Gateway {
  private readonly readerFor: (scope: Scope) => FleetReader;

  constructor(private readonly services: ServedServices) {
    this.readerFor = fleetReaders(services.fleet);
  }

  share(): void {
    Reflect.set(globalThis, Symbol.for("refloat.gateway" satisfies GatewayKey), this);
  }

  /** Answers a request to any operation. Never rejects. */
  async answer(request: Request): Promise<Response> {
    let arrival: Arrival | undefined;
    try {
      arrival = await identify(this.services.authenticator, request.headers);
      return await this.dispatch(request, arrival);
    } catch (error) {
      const problem = problemOf(error);
      const limitation = problem?.status === 403 && arrival?.caller?.profile.limitation;
      if (limitation) return problemResponse({ ...problem, detail: `${problem.detail} ${limitation}` });
      if (problem) return problemResponse(problem);
      this.services.log.error({ err: error, path: new URL(request.url).pathname }, "A request failed");
      return problemResponse({ status: 500, title: "Internal error", detail: "Refloat's log has the cause." });
    }
  }

  async visit(headers: Headers): Promise<PageVisit> {
    const { authenticator, fleet, store, publicUrl } = this.services;
    const arrival = await identify(authenticator, headers);
    const { caller, sessionProblem } = arrival;
    const call = caller && !caller.scope.isEmpty ? { ...this.callOf(arrival), store: store.reading() } : undefined;
    return {
      me: caller?.profile,
      access: call && { me: call.caller.profile, fleet: call.reader, ask: askInProcess(OPERATIONS, call) },
      sessionProblem,
      signInPath: signInPath(arrival),
      signsPeopleIn: authenticator.flow !== undefined,
      hasDatabase: fleet.troubles.database === undefined,
      isDatabaseInMemory: store.isInMemory,
      returnUrl: (wanted) => (publicUrl ? returnUrl(wanted, publicUrl) : "/"),
    };
  }

  private callOf({ visit, caller = NOBODY }: Arrival): Omit<FullCall, "request"> {
    return { ...this.services, visit, caller, reader: this.readerFor(caller.scope) };
  }

  private async dispatch(request: Request, arrival: Arrival): Promise<Response> {
    const { auth, publicUrl, basePath, store } = this.services;
    const path = new URL(arrival.url, "http://localhost").pathname.slice(basePath.length);
    const operations = operationsAt(path);
    const method = request.method === "HEAD" ? "GET" : request.method;
    const operation = operations.get(method);

    // Admission comes first, so that a stranger learns nothing, not even which routes there are.
    const { access } = operation ?? [...operations.values()][0] ?? {};
    const isOpen = access === "status" && auth?.public.includes("status");
    if (access === "status" && !isOpen && !arrival.caller && request.headers.get("sec-fetch-mode") === "navigate")
      return new Response(null, { status: 307, headers: { location: basePath + signInPath(arrival) } });
    if (!isOpen) admit(access, arrival);

    if (operations.size === 0) throw refusal(404, "Not found", `There is no route ${path}.`);
    const allow = [...operations.keys()].sort().join(", ");
    if (!operation)
      return problemResponse({ status: 405, title: "Method not allowed", detail: `Use ${allow}.` }, { allow });
    if (method !== "GET") assertOwnWrite(request, publicUrl);
    const call = { ...this.callOf(arrival), request, store: method === "GET" ? store.reading(request.signal) : store };
    const input = await inputOf(operation, request);
    const run = async () => {
      const result = await operation.run(call, input as never);
      return result instanceof Response ? result : jsonResponse(result);
    };
    return isWrite(operation) ? writeOnce(call, [path, input], run) : run();
  }
}
