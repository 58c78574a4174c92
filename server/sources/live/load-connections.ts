import { existsSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { textAt } from "@/lib/kube/fields";
import { environmentProxy, type Variables } from "../network/environment-proxy";
import type { ApiConnection } from "./connection";
import { credentialsOf } from "./kubeconfig/credentials";
import { readKubeconfig, type Kubeconfig } from "./kubeconfig/read-files";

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

export const SERVICE_ACCOUNT_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount";

const NAME = "in-cluster";

/** A Pod's service account as a kubeconfig with one context, or nothing outside a Pod. */
export function serviceAccountConfig(env: Variables, folder: string): Kubeconfig | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const tokenFile = join(folder, "token");
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    currentContext: NAME,
    clusters: new Map([[NAME, { server, "certificate-authority": join(folder, "ca.crt") }]]),
    users: new Map([[NAME, { tokenFile }]]),
    contexts: new Map([[NAME, { cluster: NAME, user: NAME }]]),
  };
}

export type { ApiConnection };

export interface ContextChoice {
  kubeconfig?: string;
  contexts: readonly string[];
  allContexts: boolean;
}

/** Where credentials are looked for. */
export interface Host {
  env: Variables;
  home: string;
  serviceAccountFolder: string;
}

const thisHost = (): Host => ({ env: process.env, home: homedir(), serviceAccountFolder: SERVICE_ACCOUNT_FOLDER });

const listedFiles = ({ env }: Host) => env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
const defaultFile = ({ home }: Host) => join(home, ".kube", "config");
const serviceAccount = (host: Host) => serviceAccountConfig(host.env, host.serviceAccountFolder);

/** False only if nothing is set up at all. A KUBECONFIG that names a missing file is broken, not absent. */
export function hasKubeconfig(host = thisHost()): boolean {
  return listedFiles(host).length > 0 || existsSync(defaultFile(host)) || serviceAccount(host) !== undefined;
}

interface FoundConfig {
  origin: string;
  config: Kubeconfig;
  files?: string[];
}

function findConfig(explicitFile: string | undefined, host: Host): FoundConfig {
  const read = (files: string[]) => ({
    origin: `kubeconfig ${files.join(delimiter)}`,
    config: readKubeconfig(files),
    files: files.map((file) => resolve(file)),
  });
  if (explicitFile !== undefined) return read([explicitFile]);

  const listed = listedFiles(host);
  // kubectl passes over a missing file in the list. If all are missing, reading them says so.
  if (listed.length > 0) return read(listed.some(existsSync) ? listed.filter(existsSync) : listed);
  if (existsSync(defaultFile(host))) return read([defaultFile(host)]);

  const config = serviceAccount(host);
  if (config) return { origin: "the Pod's service account", config };
  throw new Error(`no kubeconfig: ${defaultFile(host)} does not exist, KUBECONFIG is not set, and this is not a Pod`);
}

function chooseContexts(config: Kubeconfig, { contexts, allContexts }: ContextChoice): string[] {
  if (config.contexts.size === 0) throw new Error("it has no contexts");
  const chosen = new Set([...contexts, ...(allContexts ? config.contexts.keys() : [])]);
  if (chosen.size > 0) return [...chosen];
  if (config.currentContext) return [config.currentContext];
  throw new Error("it has no current-context. Choose one with --context, or use --all-contexts.");
}

/** One connection for each chosen context: by default the current one or, in a Pod, the service account. */
export function loadConnections(choice: ContextChoice, host = thisHost()): ApiConnection[] {
  const { origin, config, files } = findConfig(choice.kubeconfig, host);
  try {
    return chooseContexts(config, choice).map((name) => ({
      ...connectContext(config, name, host.env),
      kubeconfig: files,
    }));
  } catch (cause) {
    throw new Error(`${origin}: ${textAt(cause, "message")}`, { cause });
  }
}
