// The real oauth2-proxy, on loopback.
import { createHmac, randomBytes } from "node:crypto";
import { join } from "node:path";
import { startDaemon, type Daemon } from "./daemon";
import { CLIENT } from "./identity-provider";
import { install, PLATFORM, type Software } from "./install";
import { retry } from "./retry";

const VERSION = "7.15.1";

const OAUTH2_PROXY: Software = {
  name: `oauth2-proxy-${VERSION}`,
  condaPackages: [`oauth2-proxy=${VERSION}`],
  release: {
    url: `https://github.com/oauth2-proxy/oauth2-proxy/releases/download/v${VERSION}/oauth2-proxy-v${VERSION}.${PLATFORM}.tar.gz`,
    depth: 1,
  },
};

const COOKIE_SECRET = randomBytes(16).toString("hex");

/** The same session's cookie, as the proxy would have signed it at an earlier sign-in. */
export function backdate({ name, value }: { name: string; value: string }, by: number): string {
  const [session, seconds] = value.split("|");
  const earlier = Number(seconds) - by / 1000;
  const signature = createHmac("sha256", COOKIE_SECRET).update(`${name}${session}${earlier}`).digest("base64url");
  return `${session}|${earlier}|${signature}=`;
}

interface Options {
  url: string;
  upstream: string;
  issuer: string;
  /** For its log. */
  folder: string;
}

export async function startOauth2Proxy({ url, upstream, issuer, folder }: Options): Promise<Daemon> {
  const flags = Object.entries({
    "http-address": new URL(url).host,
    upstream,
    provider: "oidc",
    "oidc-issuer-url": issuer,
    "client-id": CLIENT.id,
    "client-secret": CLIENT.secret,
    "redirect-url": `${url}/oauth2/callback`,
    "code-challenge-method": "S256",
    scope: "openid email profile",
    "email-domain": "*",
    "cookie-secret": COOKIE_SECRET,
    "cookie-secure": false,
    "skip-auth-route": "^/(api/v1/|mcp$)",
    "pass-basic-auth": false,
  }).map(([flag, value]) => `--${flag}=${value}`);
  const proxy = startDaemon(join(await install(OAUTH2_PROXY), "oauth2-proxy"), flags, join(folder, "oauth2-proxy.log"));
  await retry(
    () => fetch(`${url}/ping`),
    () => proxy.assertRunning(),
  );
  return proxy;
}
