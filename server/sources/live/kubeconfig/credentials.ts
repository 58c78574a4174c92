import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import { textAt } from "@/lib/kube/fields";
import { minutes } from "@/lib/kube/time";
import { asBytes } from "@/server/sources/live/client/exchange";
import type { Credentials } from "../connection";
import { runExecPlugin } from "./exec-plugin";
import type { ClusterEntry, UserEntry } from "./read-files";

// As client-go does, so that a rotated token or certificate is picked up.
const REREAD_FILES_AFTER = minutes(1);

const readPem = async (data: string | undefined, file: string | undefined): Promise<Buffer | undefined> =>
  data ? Buffer.from(data, "base64") : file ? readFile(file) : undefined;

/** The header for an OIDC auth-provider, whose token client-node refreshes if it has expired. */
async function authProviderHeader(authProvider: NonNullable<UserEntry["auth-provider"]>): Promise<string | undefined> {
  // client-node would run these with execSync, and stall every other management cluster.
  if (authProvider.name !== "oidc") {
    throw new Error(`the auth-provider "${authProvider.name}" is not supported, as in kubectl. Use its exec plugin.`);
  }
  // Not at the top, because the import takes most of a second.
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  config.loadFromClusterAndUser({ name: "cluster", server: "", skipTLSVerify: false }, { name: "user", authProvider });
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return textAt(options.headers, "Authorization");
}

async function staticHeader(user: UserEntry, token: string | undefined): Promise<string | undefined> {
  const { "auth-provider": authProvider, username, password = "" } = user;
  const provided = authProvider && (await authProviderHeader(authProvider));
  if (token) return `Bearer ${token}`;
  return provided ?? (username && `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`);
}

function impersonation(user: UserEntry): Credentials["headers"] {
  const extras = Object.entries(user["as-user-extra"] ?? {});
  const headers: [string, string | string[] | undefined][] = [
    ["impersonate-user", user.as],
    ["impersonate-uid", user["as-uid"]],
    ["impersonate-group", user["as-groups"]],
    ...extras.map(([key, values]): [string, string[]] => [`impersonate-extra-${encodeURIComponent(key)}`, values]),
  ];
  return Object.fromEntries(headers.flatMap(([name, value]) => (value ? [[name, [value].flat().map(asBytes)]] : [])));
}

export async function credentialsOf(cluster: ClusterEntry, user: UserEntry, signal: AbortSignal): Promise<Credentials> {
  const token = user.tokenFile ? (await readFile(user.tokenFile, "utf8")).trim() : user.token?.trim();
  if (user.tokenFile && !token) throw new Error(`the token file ${user.tokenFile} is empty`);
  const ca = await readPem(cluster["certificate-authority-data"], cluster["certificate-authority"]);
  const cert = await readPem(user["client-certificate-data"], user["client-certificate"]);
  const key = await readPem(user["client-key-data"], user["client-key"]);

  const withCa = { ...cluster, "certificate-authority-data": ca?.toString("base64") };
  const plugin = user.exec && !token && !cert ? await runExecPlugin(user.exec, withCa, signal) : undefined;

  const authorization = plugin?.token ? `Bearer ${plugin.token}` : await staticHeader(user, token);
  return {
    tls: {
      ca,
      cert: plugin?.cert ?? cert,
      key: plugin?.key ?? key,
      ...(cluster["tls-server-name"] && { servername: cluster["tls-server-name"] }),
      ...(cluster["insecure-skip-tls-verify"] && { rejectUnauthorized: false }),
    },
    headers: { ...impersonation(user), ...(authorization && { authorization }) },
    // A plugin's credential without an expiry lasts until the server refuses it.
    expiresAt: plugin ? (plugin.expiresAt ?? Infinity) : Date.now() + REREAD_FILES_AFTER,
  };
}
