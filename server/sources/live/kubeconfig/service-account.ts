import { existsSync } from "node:fs";
import { isIPv6 } from "node:net";
import { join } from "node:path";
import type { Variables } from "./environment-proxy";
import type { Kubeconfig } from "./read-files";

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
