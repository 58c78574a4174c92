import type { Logger } from "pino";
import type { Actions } from "@/server/actions/actions";
import type { Caller } from "@/server/actions/context";
import type { FleetReader } from "@/server/fleet/fleet-reader";
import type { History } from "@/server/history/history";
import type { Silences } from "@/server/silences/silences";
import type { ViewStreams } from "./view-streams";

/** What the command line hands to the pages and routes. */
export interface Services {
  fleet: FleetReader;
  actions: Actions;
  silences: Silences;
  history: History;
  /** Who every caller is taken to be, without sign-in. */
  localCaller: Caller;
}

/** The same, with what the HTTP server adds. */
export interface SharedServices extends Services {
  streams: ViewStreams;
  log: Logger;
  /** docs/rules.md, which ships in the package. */
  readRuleReference: () => Promise<string>;
}

export type ServicesKey = "refloat.services";

/** Pages, routes and the server each have their own copy of every module, so they can meet only on `globalThis`. */
export function shareServices(services: SharedServices): void {
  Reflect.set(globalThis, Symbol.for("refloat.services" satisfies ServicesKey), services);
}
