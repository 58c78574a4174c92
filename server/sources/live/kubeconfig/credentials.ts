import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import { textAt } from "@/lib/kube/fields";
import { minutes } from "@/lib/kube/time";
import { asBytes } from "../client/impersonation";
import type { Credentials } from "../connection";
import { runExecPlugin } from "./exec-plugin";
import type { ClusterEntry, UserEntry } from "./schema";

// As client-go does, so that a rotated token or certificate is picked up.
const REREAD_FILES_AFTER = minutes(1);

/** Certificates, a token, a password or an OIDC provider, as client-node resolves them. */
async function resolveStatic(cluster: ClusterEntry, user: UserEntry, token?: string): Promise<RequestOptions> {
  const authProvider = user["auth-provider"];
  // client-node would run these with execSync, and stall every other management cluster.
  if (authProvider && authProvider.name !== "oidc") {
    throw new Error(`the auth-provider "${authProvider.name}" is not supported, as in kubectl. Use its exec plugin.`);
  }
  // Not at the top, because the import takes most of a second.
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: "cluster",
      server: cluster.server ?? "",
      caFile: cluster["certificate-authority"],
      caData: cluster["certificate-authority-data"],
      tlsServerName: cluster["tls-server-name"],
      skipTLSVerify: cluster["insecure-skip-tls-verify"] ?? false,
    },
    {
      name: "user",
      token,
      authProvider,
      username: user.username,
      password: user.password,
      certFile: user["client-certificate"],
      certData: user["client-certificate-data"],
      keyFile: user["client-key"],
      keyData: user["client-key-data"],
    },
  );
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return options;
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
  const { ca, cert, key, servername, rejectUnauthorized, auth, headers } = await resolveStatic(cluster, user, token);

  const withCa = { ...cluster, "certificate-authority-data": Buffer.isBuffer(ca) ? ca.toString("base64") : undefined };
  const plugin = user.exec && !token && !cert ? await runExecPlugin(user.exec, withCa, signal) : undefined;

  const authorization = plugin?.token
    ? `Bearer ${plugin.token}`
    : (textAt(headers, "Authorization") ?? (auth && `Basic ${Buffer.from(auth).toString("base64")}`));
  return {
    tls: {
      ca,
      cert: plugin?.cert ?? cert,
      key: plugin?.key ?? key,
      ...(servername && { servername }),
      ...(rejectUnauthorized === false && { rejectUnauthorized }),
    },
    headers: { ...impersonation(user), ...(authorization && { authorization }) },
    // A plugin's credential without an expiry lasts until the server refuses it.
    expiresAt: plugin ? (plugin.expiresAt ?? Infinity) : Date.now() + REREAD_FILES_AFTER,
  };
}
