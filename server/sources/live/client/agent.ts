import http from "node:http";
import https from "node:https";
import { HttpProxyAgent, HttpsProxyAgent } from "hpagent";
import { SocksProxyAgent } from "socks-proxy-agent";
import { seconds } from "@/lib/kube/time";
import type { ApiConnection } from "../connection";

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
