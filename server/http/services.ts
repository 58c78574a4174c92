import type { Logger } from "pino";
import type { Authenticator } from "@/server/auth/authenticator";
import type { Caller } from "@/server/auth/caller";
import type { PublicFeature } from "@/server/auth/settings";
import type { StatusSite } from "@/server/status/status-site";
import type { CallerServices } from "./caller-services";
import type { QueryApi } from "./query-api";
import type { StreamGuard } from "./stream-guard";
import type { ViewStreams } from "./view-streams";

/** What may be handed to anyone at all. */
export interface OpenServices {
  /** True once every source has synced or failed once. */
  isReady: () => boolean;
  hasDatabase: () => boolean;
  /** True if what the database holds ends with the process. */
  isDatabaseInMemory: boolean;
  /** Where to go after signing in: the wanted page if it is Refloat's own, else the front page. */
  returnUrl: (wanted: string | null) => string;
}

/** What the command line hands to the wrapper around pages and routes. */
export interface Services {
  authenticator: Authenticator;
  servicesFor: (caller: Caller) => CallerServices;
  open: OpenServices;
  /** Set if, and only if, sign-in is configured. */
  publicUrl?: string;
  publicFeatures: readonly PublicFeature[];
  status: StatusSite;
}

/** The same, with what the HTTP server adds. */
export interface SharedServices extends Services {
  queryApi: QueryApi;
  streams: ViewStreams;
  guardStream: StreamGuard;
  log: Logger;
  serveMcp: (services: CallerServices, request: Request, body: unknown) => Promise<Response>;
  /** docs/rules.md, which ships in the package. */
  readRuleReference: () => Promise<string>;
}

export type ServicesKey = "refloat.services";

/** Pages, routes and the server each have their own copy of every module, so they can meet only on `globalThis`. */
export function shareServices(services: SharedServices): void {
  Reflect.set(globalThis, Symbol.for("refloat.services" satisfies ServicesKey), services);
}
