import type { Logger } from "pino";
import { days, timestamp } from "@/lib/kube/time";
import { readSecret } from "@/server/auth/secrets";
import type { Store } from "@/server/store/store";
import type { Authenticator, SignInObserver } from "../authenticator";
import { callerOf } from "../caller";
import type { Binding, OidcSettings } from "../settings";
import { IdentityProvider } from "./provider";
import { Sessions } from "./sessions";
import { defineCookie, signInFlow } from "./sign-in-flow";
import { SessionTable, SignIns } from "./tables";

/** The cookie outlasts its session, so that someone who comes back can be told that it expired. */
const COOKIE_OUTLASTS = days(7);

export async function oidcAuthenticator(
  settings: OidcSettings,
  bindings: readonly Binding[],
  { publicUrl, store, log, observer }: { publicUrl: string; store: Store; log: Logger; observer: SignInObserver },
): Promise<Authenticator> {
  const secret = await readSecret("auth.oidc.clientSecret", {
    file: settings.clientSecretFile,
    env: settings.clientSecretEnv,
  });
  const provider = new IdentityProvider(settings, secret, `${publicUrl}/auth/callback`);
  const sessions = new Sessions({ table: store.table(SessionTable), provider, settings, log, observer });
  const sessionCookie = defineCookie("refloat-session", publicUrl, settings.sessionLifetime + COOKIE_OUTLASTS);
  return {
    async identify({ headers }) {
      const token = sessionCookie.read(headers);
      const session = token && (await sessions.resume(token));
      if (!session) return undefined;
      const { subject, ...person } = session.person;
      const { expiresAt, confirmedAt = Math.min(Date.now(), expiresAt - settings.sessionLifetime) } = session;
      return { ...callerOf({ ...person, signedInBy: "oidc", expiresAt: timestamp(expiresAt) }, bindings), confirmedAt };
    },
    async sessionProblem({ headers }) {
      const token = sessionCookie.read(headers);
      return token ? sessions.problemOf(token) : undefined;
    },
    flow: signInFlow({ publicUrl, settings, provider, signIns: store.table(SignIns), sessions, sessionCookie, log }),
  };
}
