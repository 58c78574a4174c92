import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { textAt } from "@/lib/kube/fields";
import type { ApiConnection } from "./connection";
import { connectContext } from "./kubeconfig/connect-context";
import type { Variables } from "./kubeconfig/environment-proxy";
import { readKubeconfig, type Kubeconfig } from "./kubeconfig/read-files";
import { SERVICE_ACCOUNT_FOLDER, serviceAccountConfig } from "./kubeconfig/service-account";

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
