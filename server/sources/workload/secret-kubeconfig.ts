// A cluster's kubeconfig Secret is an administrator's credential, and a tenant can write it. So it is checked strictly,
// used for one reading, and never quoted.
import { textAt } from "@/lib/kube/fields";
import type { ApiConnection } from "../live/connection";
import { parseKubeconfigText } from "../live/kubeconfig/read-files";
import { connectContext } from "../live/load-connections";
import { guardLookup, isRefusedAddress } from "./address";

export interface Endpoint {
  host?: string;
  port?: number;
}

const CLUSTER_FIELDS = ["server", "certificate-authority-data", "tls-server-name", "extensions"];
const USER_FIELDS = ["token", "client-certificate-data", "client-key-data"];

const HAS_ANCHOR = new Error("it has a YAML anchor");

/** With aliases, a few lines can stand for gigabytes. No program that writes such a Secret uses them. */
function refuseAnchors(_event: string, state: object): void {
  if (textAt(state, "anchor") !== undefined) throw HAS_ANCHOR;
}

function parse(text: string) {
  try {
    return parseKubeconfigText(text, { listener: refuseAnchors });
  } catch (error) {
    // The parser's reason may quote the text.
    throw error === HAS_ANCHOR ? HAS_ANCHOR : new Error("it is not a kubeconfig");
  }
}

/** Some managed control planes report their host as a URL. */
function originOf({ host = "", port }: Endpoint): string | undefined {
  const bare = host.replace(/^https:\/\//, "");
  const url = `https://${bare.includes(":") && !bare.startsWith("[") ? `[${bare}]` : bare}:${port ?? 443}`;
  return URL.canParse(url) ? new URL(url).origin : undefined;
}

function assertOwnServer(server: string, endpoint: Endpoint): void {
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (url?.protocol !== "https:") throw new Error("its server is not an https URL");
  // Anything after the origin, or a user before it, would change the requests.
  if (url.href !== `${originOf(endpoint)}/`) throw new Error("its server is not the Cluster's controlPlaneEndpoint");
  if (isRefusedAddress(url.hostname)) throw new Error("its server is a link-local or reserved address");
}

/** Throws the reason why it is refused. It connects nowhere. */
export function connectionFromSecret(text: string, endpoint: Endpoint, env = process.env): ApiConnection {
  const { clusters, users, contexts, "current-context": current } = parse(text);
  const { context } = contexts?.find(({ name }) => name === current) ?? contexts?.[0] ?? {};
  const cluster = clusters?.find(({ name }) => name === context?.cluster)?.cluster;
  const user = users?.find(({ name }) => name === context?.user)?.user;
  if (!cluster || !user) throw new Error("its context lacks a cluster or a user");

  const setIn = (entry: object) => Object.entries(entry).flatMap(([field, value]) => (value ? [field] : []));
  const refused = [
    ...setIn(cluster).filter((field) => !CLUSTER_FIELDS.includes(field)),
    ...setIn(user).filter((field) => !USER_FIELDS.includes(field)),
  ];
  if (refused.length > 0)
    throw new Error(`it sets ${refused.join(" and ")}, and only inline certificates and tokens are accepted`);
  assertOwnServer(cluster.server ?? "", endpoint);

  const name = "workload";
  const config = {
    clusters: new Map([[name, cluster]]),
    users: new Map([[name, user]]),
    contexts: new Map([[name, { cluster: name, user: name }]]),
  };
  return { ...connectContext(config, name, env), lookup: guardLookup() };
}
