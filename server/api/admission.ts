// Who has sent a request, and whether they get in.
import { EXPECTED_USER_HEADER, problemOf, refusal, SESSION_PROBLEMS, type SessionProblem } from "@/lib/api/problem";
import type { Authenticator, Visit } from "@/server/auth/authenticator";
import type { Caller } from "@/server/auth/caller";
import type { Operation } from "@/server/features/operation";

/** The HTTP server sets these on every request, over whatever the client sent. Next tells a handler neither. */
export const PEER_HEADER = "x-refloat-peer";
export const URL_HEADER = "x-refloat-url";

export interface Arrival {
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

export async function identify(authenticator: Authenticator, headers: Headers): Promise<Arrival> {
  const visit = { headers, peer: headers.get(PEER_HEADER) ?? "" };
  const url = headers.get(URL_HEADER) ?? "/";
  try {
    const caller = await authenticator.identify(visit);
    if (caller) return { visit, url, caller };
    return { visit, url, sessionProblem: await authenticator.sessionProblem?.(visit) };
  } catch (error) {
    if (problemOf(error)) return { visit, url, refusal: error as Error };
    throw error;
  }
}

export const signInPath = ({ url }: Arrival): string => `/sign-in?returnTo=${encodeURIComponent(url)}`;

function notSignedIn({ refusal: own, sessionProblem }: Arrival): Error {
  if (own) return own;
  if (!sessionProblem) return refusal(401, "Not signed in", "Sign in first, or send a bearer token.");
  const detail =
    sessionProblem === "unconfirmed"
      ? "Refloat cannot confirm your session with the identity provider."
      : "Sign in again.";
  return refusal(401, SESSION_PROBLEMS[sessionProblem], detail);
}

/** Tabs share one cookie. After someone else signs in, an older tab would read and write as them, under the old name. */
function assertExpectedUser({ visit, url, caller }: Arrival): void {
  // An EventSource cannot send a header.
  const inQuery = URL.parse(url, "http://localhost")?.searchParams.get("expectedUser");
  const expected = inQuery ? encodeURIComponent(inQuery) : visit.headers.get(EXPECTED_USER_HEADER);
  if (caller && expected && expected !== encodeURIComponent(caller.name))
    throw refusal(409, "Another user", `${caller.name} is signed in now. Reload the page.`);
}

/** Throws a refusal unless the visitor may call an operation with this `access`. */
export function admit(access: Operation["access"], arrival: Arrival): void {
  const { caller } = arrival;
  if (access === "anyone") return;
  if (!caller) throw notSignedIn(arrival);
  if (access) return;
  assertExpectedUser(arrival);
  if (caller.scope.isEmpty) throw refusal(403, "No access", `No binding names ${caller.user}, or any of their groups.`);
}

/** Keeps other sites from writing through the operator's browser, which names their origin. A script names none. */
export function assertOwnWrite({ headers }: Request, publicUrl: string | undefined): void {
  const origin = headers.get("origin");
  const isOwn = publicUrl
    ? origin === new URL(publicUrl).origin
    : URL.parse(origin ?? "")?.host === headers.get("host")?.toLowerCase();
  if ((origin !== null && !isOwn) || headers.get("sec-fetch-site") === "cross-site")
    throw refusal(403, "Foreign origin", "Writes are accepted only from Refloat's own pages.");
}
