import type { SessionProblem } from "@/lib/api/problem";
import type { Caller, Identity } from "./caller";

export interface Visit {
  headers: Headers;
  /** The address at the other end of the socket. */
  peer: string;
}

/** Where the browser goes next, and the Set-Cookie headers that go with it. */
export interface NextStop {
  location: string;
  cookies: string[];
}

export interface SignInFlow {
  start(visit: Visit, returnTo: string | null): Promise<NextStop>;
  finish(visit: Visit, answer: URLSearchParams): Promise<NextStop>;
  signOut(visit: Visit): Promise<NextStop>;
}

/** Hears what the identity provider or the proxy says of each person, on which their tokens depend. */
export interface SignInObserver {
  /** `at` is when the identity provider said so, which behind a proxy may be days ago. */
  confirmed(person: Pick<Identity, "name" | "groups">, at: number): Promise<void>;
  refused(name: string): Promise<void>;
}

export interface Authenticator {
  /** Who has sent the request. Undefined for an anonymous visit. Rejects with a 401 for a token that does not count. */
  identify(visit: Visit): Promise<Caller | undefined>;
  /** Why an anonymous visit's session does not count. Nothing if it brought none. */
  sessionProblem?(visit: Visit): Promise<SessionProblem | undefined>;
  /** The sign-in flow. Set only where Refloat signs people in itself. */
  flow?: SignInFlow;
  /** How long a stream may last. Set where only a new request can show that someone is still signed in. */
  streamLifetime?: number;
}
