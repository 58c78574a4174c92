import http from "node:http";
import https, { type RequestOptions } from "node:https";
import { HttpProxyAgent, HttpsProxyAgent } from "hpagent";
import { SocksProxyAgent } from "socks-proxy-agent";
import { seconds } from "@/lib/kube/time";

export interface Credentials {
  /** Whom to trust, and the client certificate. */
  tls: Pick<RequestOptions, "ca" | "cert" | "key" | "servername" | "rejectUnauthorized">;
  /** Lower-case names. */
  headers: Record<string, string | string[]>;
  /** When to get them again, in milliseconds since the epoch. */
  expiresAt: number;
}

/** How to reach one API server. It holds no socket: see `ApiClient`. */
export interface ApiConnection {
  /** The name of its context. */
  readonly name: string;
  /** The same, unless it is a service account, which kubectl uses without a context. */
  readonly context?: string;
  /** The absolute paths of the files that it was read from. */
  readonly kubeconfig?: readonly string[];
  /** A URL without a trailing slash. It may have a path. */
  readonly server: string;
  readonly proxyUrl?: string;
  /** Reads the files, or runs the plugin, anew on each call. */
  authenticate(signal: AbortSignal): Promise<Credentials>;
}

// An idle socket is closed before a firewall is likely to forget it. One that is in use is not affected.
const POOL = { keepAlive: true, timeout: seconds(30) };

/** `signal` ends tunnels that are still being set up, which `Agent.destroy` does not know of. */
export function createAgent(
  { server, proxyUrl }: Pick<ApiConnection, "server" | "proxyUrl">,
  signal: AbortSignal,
): http.Agent {
  const secure = server.startsWith("https:");
  if (!proxyUrl) return secure ? new https.Agent(POOL) : new http.Agent(POOL);
  if (proxyUrl.startsWith("socks")) {
    // As in kubectl, the proxy resolves the name. This agent's timeout would end quiet watches too.
    return new SocksProxyAgent(proxyUrl.replace("socks5:", "socks5h:"), { keepAlive: true });
  }
  const proxyRequestOptions = { signal, rejectUnauthorized: true };
  const options = { ...POOL, proxy: proxyUrl, proxyRequestOptions };
  return secure ? new HttpsProxyAgent(options) : new HttpProxyAgent(options);
}
