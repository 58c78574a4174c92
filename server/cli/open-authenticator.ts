import type { Logger } from "pino";
import type { Authenticator } from "@/server/auth/authenticator";
import { localAuthenticator } from "@/server/auth/local";
import { oidcAuthenticator } from "@/server/auth/oidc/oidc";
import { proxyAuthenticator } from "@/server/auth/proxy";
import type { Store } from "@/server/store/store";
import type { Config } from "./config-schema";

export async function openAuthenticator(
  { auth, publicUrl }: Config,
  store: Store,
  log: Logger,
): Promise<Authenticator> {
  if (!auth) return localAuthenticator();
  if (auth.proxy) return proxyAuthenticator(auth.proxy, auth.bindings);
  if (auth.oidc && publicUrl) return oidcAuthenticator(auth.oidc, auth.bindings, { publicUrl, store, log });
  throw new Error("auth: expected either proxy, or oidc and a publicUrl");
}
