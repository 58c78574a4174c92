import { readFile } from "node:fs/promises";
import { minutes } from "@/lib/kube/time";
import { asBytes } from "@/server/sources/live/client/exchange";
import type { Credentials } from "../connection";
import { runExecPlugin } from "./exec-plugin";
import { oidcToken } from "./oidc-auth-provider";
import { readPem, type ClusterEntry, type UserEntry } from "./read-files";

// As client-go does, so that a rotated token or certificate is picked up.
const REREAD_FILES_AFTER = minutes(1);

async function authProviderToken({ "auth-provider": provider, origin }: UserEntry, signal: AbortSignal) {
  if (!provider || !origin) return undefined;
  if (provider.name !== "oidc")
    throw new Error(`the auth-provider "${provider.name}" is not supported, as in kubectl. Use its exec plugin.`);
  return oidcToken(origin, signal);
}

const basicAuth = ({ username, password = "" }: UserEntry): string | undefined =>
  username && `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;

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
  const oidc = token || plugin ? undefined : await authProviderToken(user, signal);

  const bearer = token || plugin?.token || oidc?.token;
  const authorization = bearer ? `Bearer ${bearer}` : basicAuth(user);
  const rereadAt = Math.min(Date.now() + REREAD_FILES_AFTER, oidc?.expiresAt ?? Infinity);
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
    expiresAt: plugin ? (plugin.expiresAt ?? Infinity) : rereadAt,
  };
}
