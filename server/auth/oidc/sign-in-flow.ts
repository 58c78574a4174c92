import { parse, serialize } from "cookie";
import type { Logger } from "pino";
import { RateLimiterMemory } from "rate-limiter-flexible";
import type { SignInFailure } from "@/lib/api/identity";
import { minutes } from "@/lib/kube/time";
import { digest, newToken } from "@/server/auth/secrets";
import { addressMatcher, clientAddress } from "../addresses";
import type { NextStop, SignInFlow, Visit } from "../authenticator";
import type { OidcSettings } from "../settings";
import { describeFailure, failureOf, newChecks, personOf, type IdentityProvider } from "./provider";
import { returnUrl, returnUrlOfState } from "./return-url";
import type { Sessions } from "./sessions";
import type { SignIns } from "./tables";

/** Lax, because the return from the provider, and a link in an alert, come from another site. */
export function defineCookie(baseName: string, publicUrl: string, lifetime: number) {
  const { protocol, pathname: path } = new URL(publicUrl);
  const secure = protocol === "https:";
  // __Host- keeps a sibling domain from planting its own, but would send ours to every other app on a shared host.
  const prefix = path === "/" ? "__Host-" : "__Secure-";
  const name = secure ? prefix + baseName : baseName;
  const write = (value: string, maxAge: number) =>
    serialize(name, value, { secure, httpOnly: true, sameSite: "lax", path, maxAge });
  return {
    read: (headers: Headers): string | undefined => parse(headers.get("cookie") ?? "")[name] || undefined,
    set: (value: string): string => write(value, Math.ceil(lifetime / 1000)),
    clear: (): string => write("", 0),
  };
}

const ATTEMPTS_PER_MINUTE = 60;
const TIME_TO_SIGN_IN = minutes(10);

interface Context {
  publicUrl: string;
  settings: OidcSettings;
  provider: IdentityProvider;
  signIns: SignIns;
  sessions: Sessions;
  sessionCookie: ReturnType<typeof defineCookie>;
  log: Logger;
}

export function signInFlow({
  publicUrl,
  settings,
  provider,
  signIns,
  sessions,
  sessionCookie,
  log,
}: Context): SignInFlow {
  // It ties a state to the browser that asked for it. One value serves several tabs that sign in at once.
  const browserCookie = defineCookie("refloat-sign-in", publicUrl, TIME_TO_SIGN_IN);
  const attempts = new RateLimiterMemory({ points: ATTEMPTS_PER_MINUTE, duration: 60 });
  const isTrustedProxy = addressMatcher(settings.trustedProxies);

  function fail(failure: SignInFailure, returnTo: string, cause?: string): NextStop {
    if (cause) log.warn({ failure, cause }, "A sign-in failed");
    const query = new URLSearchParams({ failure, returnTo });
    return { location: `${publicUrl}/sign-in?${query.toString()}`, cookies: [] };
  }

  async function endSession({ headers }: Visit): Promise<void> {
    const token = sessionCookie.read(headers);
    if (token) await sessions.end(token);
  }

  return {
    async start({ headers, peer }, wanted) {
      const returnTo = returnUrl(wanted, publicUrl);
      const { consumedPoints } = await attempts.penalty(clientAddress(peer, headers, isTrustedProxy));
      if (consumedPoints > ATTEMPTS_PER_MINUTE) return fail("too-many", returnTo);
      const [browser, checks] = [browserCookie.read(headers) ?? newToken(), newChecks(returnTo)];
      let location: string;
      try {
        location = await provider.authorizationUrl(checks);
      } catch (error) {
        return fail(failureOf(error), returnTo, describeFailure(error));
      }
      await signIns.add(digest(`${browser} ${checks.state}`), { checks, returnTo }, Date.now(), TIME_TO_SIGN_IN);
      return { location, cookies: [browserCookie.set(browser)] };
    },

    async finish(visit, answer) {
      const begun = await signIns.take(
        digest(`${browserCookie.read(visit.headers)} ${answer.get("state")}`),
        Date.now(),
      );
      if (!begun) return fail("expired", returnUrlOfState(answer.get("state"), publicUrl));
      const { checks, returnTo } = begun;
      let grant, person;
      try {
        grant = await provider.redeem(answer, checks);
        person = personOf(await grant.readClaims(), settings);
      } catch (error) {
        return fail(failureOf(error), returnTo, describeFailure(error));
      }
      if (!person) return fail("no-name", returnTo, `The claim ${settings.userClaim} is missing or not verified`);
      if (!grant.refreshToken)
        log.warn(
          "The provider gave no refresh token, so this session will not notice a change of groups or a removed account. See auth.oidc.scopes and auth.oidc.promptConsent",
        );
      await endSession(visit);
      const token = await sessions.begin(person, grant.refreshToken);
      log.info({ user: person.name }, "Signed in");
      return { location: returnTo, cookies: [sessionCookie.set(token)] };
    },

    async signOut(visit) {
      await endSession(visit);
      return { location: `${publicUrl}/sign-in?signedOut=true`, cookies: [sessionCookie.clear()] };
    },
  };
}
