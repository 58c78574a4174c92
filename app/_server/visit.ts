import { headers } from "next/headers";
import { cache } from "react";
import { problemOf, type SessionProblem } from "@/lib/api/problem";
import type { Visit } from "@/server/auth/authenticator";
import type { Caller } from "@/server/auth/caller";
import type { PeerHeader, UrlHeader } from "@/server/http/peer-headers";
import type { ServicesKey, SharedServices } from "@/server/http/services";

export interface Arrival {
  services: SharedServices;
  visit: Visit;
  /** The path and query, as they were asked for. */
  url: string;
  /** Absent for an anonymous visit. */
  caller?: Caller;
  /** Set if an anonymous visit has a session that does not count. */
  sessionProblem?: SessionProblem;
  /** Set if the visit's token does not count, or its session cannot be looked up just now. It counts as anonymous. */
  refusal?: Error;
}

export function sharedServices(): SharedServices {
  const key = Symbol.for("refloat.services" satisfies ServicesKey);
  const services = Reflect.get(globalThis, key) as SharedServices | undefined;
  if (!services) throw new Error('These pages need Refloat\'s own server. Use "refloat serve" or "npm run dev".');
  return services;
}

/** Only for access.ts. A page and its layout share one answer. */
export const arrive = cache(async (): Promise<Arrival> => {
  // Reading the headers also tells Next to render for each request, and never at build time.
  const sent = new Headers([...(await headers())]);
  const services = sharedServices();
  const visit = { headers: sent, peer: sent.get("x-refloat-peer" satisfies PeerHeader) ?? "" };
  const url = sent.get("x-refloat-url" satisfies UrlHeader) ?? "/";
  try {
    const caller = await services.authenticator.identify(visit);
    if (caller) return { services, visit, url, caller };
    return { services, visit, url, sessionProblem: await services.authenticator.sessionProblem?.(visit) };
  } catch (error) {
    if (problemOf(error)) return { services, visit, url, refusal: error as Error };
    throw error;
  }
});
