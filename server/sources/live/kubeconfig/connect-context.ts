import type { ApiConnection } from "../connection";
import { credentialsOf } from "./credentials";
import { environmentProxy, type Variables } from "./environment-proxy";
import type { Kubeconfig } from "./read-files";

function parseUrl(text: string, scheme: RegExp): URL | undefined {
  return scheme.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

/** Files and plugins are not touched yet, so that one context's bad credentials cannot stop the others. */
export function connectContext(config: Kubeconfig, name: string, env: Variables): ApiConnection {
  const context = config.contexts.get(name);
  if (!context) throw new Error(`no context "${name}". It has: ${[...config.contexts.keys()].sort().join(", ")}`);
  const cluster = config.clusters.get(context.cluster ?? "");
  if (!cluster) throw new Error(`context "${name}" names the cluster "${context.cluster ?? ""}", which is not defined`);
  const user = context.user ? config.users.get(context.user) : {};
  if (!user) throw new Error(`context "${name}" names the user "${context.user}", which is not defined`);

  const address = cluster.server ?? "";
  const url = parseUrl(address.includes("://") ? address : `https://${address}`, /^https?:/);
  if (!url) throw new Error(`cluster "${context.cluster}" has no valid server URL`);
  const proxyUrl = cluster["proxy-url"] ?? environmentProxy(url, env);
  if (proxyUrl && !parseUrl(proxyUrl, /^(https?|socks5h?):/)) {
    throw new Error(`the proxy for cluster "${context.cluster}" is not an http, https or socks5 URL`);
  }

  const server = url.origin + url.pathname.replace(/(?<!\/)\/+$/, "");
  return {
    name,
    context: name,
    server,
    proxyUrl,
    async authenticate(signal) {
      // Like kubectl, send no credentials in the clear. Plain HTTP is for `kubectl proxy`.
      if (url.protocol === "http:") return { tls: {}, headers: {}, expiresAt: Infinity };
      return credentialsOf({ ...cluster, server }, user, signal);
    },
  };
}
