import { userInfo } from "node:os";
import type { Logger } from "pino";
import { refusal } from "@/lib/api/problem";
import type { Store } from "@/server/store/store";
import type { Authenticator } from "./authenticator";
import { operatorOfEverything } from "./caller";
import { proxyAuthenticator } from "./proxy";
import type { AuthSettings } from "./settings";
import { ownerObserver, TOKEN_PREFIX, verifyToken } from "./tokens";

function localName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return `uid ${process.getuid?.()}`;
  }
}

/** Without sign-in, whoever reaches the console is taken to be the user who started it. */
function localAuthenticator(): Authenticator {
  const caller = operatorOfEverything(localName());
  return { identify: () => Promise.resolve(caller) };
}

interface Context {
  auth: AuthSettings;
  publicUrl?: string;
  store: Store;
  log: Logger;
}

async function openSignIn(context: Context): Promise<Authenticator> {
  const { auth, publicUrl, store, log } = context;
  const observer = ownerObserver(context);
  if (auth.proxy) return proxyAuthenticator(auth.proxy, auth.bindings, { store, observer });
  if (!auth.oidc || !publicUrl) throw new Error("auth: expected either proxy, or oidc and a publicUrl");
  const { oidcAuthenticator } = await import("./oidc/oidc");
  return oidcAuthenticator(auth.oidc, auth.bindings, { publicUrl, store, log, observer });
}

/** People sign in, and programs send a bearer token. */
export async function openAuthenticator({
  auth,
  ...rest
}: Omit<Context, "auth"> & Partial<Context>): Promise<Authenticator> {
  if (!auth) return localAuthenticator();
  const context = { auth, ...rest };
  const signIn = await openSignIn(context);
  const verifyJwt = auth.jwt.length > 0 && (await (await import("./jwt")).jwtVerifier(auth.jwt, rest.log));
  return {
    ...signIn,
    async identify(visit) {
      const bearer = /^bearer +(\S+)$/i.exec(visit.headers.get("authorization") ?? "")?.[1];
      if (bearer?.startsWith(TOKEN_PREFIX)) return verifyToken(context, bearer);
      // A person comes first, because a sign-in proxy may pass their own JWT on.
      const person = await signIn.identify(visit);
      if (person || !bearer) return person;
      if (verifyJwt) return verifyJwt(bearer);
      throw refusal(401, "Token not valid", "The bearer token is no API token, and auth.jwt binds no JWT.");
    },
  };
}
