import type { SessionProblem } from "@/lib/api/problem";
import type { Caller } from "./caller";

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

export interface Authenticator {
  /** Nothing for an anonymous visit. */
  identify(visit: Visit): Promise<Caller | undefined>;
  /** Why an anonymous visit's session does not count. Nothing if it brought none. */
  sessionProblem?(visit: Visit): Promise<SessionProblem | undefined>;
  /** Only where Refloat signs people in itself. */
  flow?: SignInFlow;
  /** Set where only a new request can show that someone is still signed in. */
  streamLifetime?: number;
}
