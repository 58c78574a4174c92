// Every outgoing HTTP request starts here, so that proxies and certificate authorities apply to all alike.
import http, { type Agent, type ClientRequest, type IncomingMessage, type RequestOptions } from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { buffer } from "node:stream/consumers";
import { HttpProxyAgent, HttpsProxyAgent } from "hpagent";
import { SocksProxyAgent } from "socks-proxy-agent";
import { seconds } from "@/lib/kube/time";
import { environmentProxy } from "./environment-proxy";
import { DEFAULT_TLS, secureContextOf, type TlsSettings } from "./trust";

// An idle socket is closed before a firewall is likely to forget it. One that is in use is not affected.
const POOL = { keepAlive: true, timeout: seconds(30) };

/** `signal` ends tunnels that are still being set up, which `Agent.destroy` does not know of. */
export function createAgent(
  { server, proxyUrl, lookup }: { server: string; proxyUrl?: string; lookup?: LookupFunction },
  signal: AbortSignal,
): Agent {
  const secure = server.startsWith("https:");
  if (!proxyUrl) return new (secure ? https : http).Agent({ ...POOL, ...(lookup && { lookup }) });
  if (proxyUrl.startsWith("socks")) {
    // As in kubectl, the proxy resolves the name. This agent's timeout would end quiet watches too.
    return new SocksProxyAgent(proxyUrl.replace("socks5:", "socks5h:"), { keepAlive: true });
  }
  const secureContext = proxyUrl.startsWith("https:") ? secureContextOf(DEFAULT_TLS) : undefined;
  const proxyRequestOptions = { signal, rejectUnauthorized: true, secureContext };
  const options = { ...POOL, proxy: proxyUrl, proxyRequestOptions };
  return secure ? new HttpsProxyAgent(options) : new HttpProxyAgent(options);
}

export function openRequest(url: URL, options: RequestOptions & { agent: Agent }, tls = DEFAULT_TLS): ClientRequest {
  if (url.protocol !== "https:") return http.request(url, options);
  // The agent pools its sockets by the settings, so that a new client certificate gets a new connection.
  const secured = { ...options, ...tls, secureContext: secureContextOf(tls) };
  return https.request(url, secured);
}

interface SingleRequest {
  method?: string;
  headers?: RequestInit["headers"];
  body?: RequestInit["body"];
  /** The request's deadline. */
  signal?: AbortSignal;
  tls?: TlsSettings;
}

/** One request on a connection of its own, which ends when `read` has. It follows no redirect. */
export async function sendRequest<Result>(
  url: URL,
  { method, headers: given, body, signal = new AbortController().signal, tls }: SingleRequest,
  read: (response: IncomingMessage) => Promise<Result>,
): Promise<Result> {
  const headers = { "user-agent": "refloat", ...Object.fromEntries(new Headers(given)) };
  const payload = body ? Buffer.from(await new Response(body).arrayBuffer()) : undefined;
  const agent = createAgent({ server: url.origin, proxyUrl: environmentProxy(url, process.env) }, signal);
  return new Promise<Result>((resolve, reject) => {
    signal.throwIfAborted();
    // A request that has no socket yet emits nothing when it is aborted.
    signal.addEventListener("abort", () => reject(signal.reason as Error));
    openRequest(url, { method, headers, agent }, tls)
      .on("response", (response) => void read(response).then(resolve, reject))
      .on("error", reject)
      .end(payload);
  }).finally(() => agent.destroy());
}

async function toResponse(response: IncomingMessage): Promise<Response> {
  const body = await buffer(response);
  const headers = Object.entries(response.headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  return new Response(body.length > 0 ? body : null, { status: response.statusCode, headers });
}

/** In place of the global `fetch`, which ignores HTTPS_PROXY and SSL_CERT_FILE. It rejects as that one does. */
export const outgoingFetch = (url: string, request: SingleRequest): Promise<Response> =>
  sendRequest(new URL(url), request, toResponse).catch((cause: unknown) => {
    request.signal?.throwIfAborted();
    throw new TypeError("fetch failed", { cause });
  });
