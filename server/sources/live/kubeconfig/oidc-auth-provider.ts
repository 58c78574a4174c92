// kubectl's `oidc` auth provider. A provider may take each refresh token only once, and Refloat shares this one with
// the user's kubectl. So it is always read from the kubeconfig, and its successor is written back there.
import { rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { dump } from "js-yaml";
import { tryParseJson } from "@/lib/api/json";
import { fieldsAt, listAt, numberAt, textAt } from "@/lib/kube/fields";
import type { Fields } from "@/lib/kube/object";
import { seconds } from "@/lib/kube/time";
import { Deadline } from "../../deadline";
import { outgoingFetch } from "../../network/request";
import { pause } from "../timing";
import { cleanUpAtExit } from "./clean-up-at-exit";
import { parseKubeconfig, readPem, type UserEntry } from "./read-files";

type Origin = NonNullable<UserEntry["origin"]>;

/** As in client-go, so that no token expires on its way. */
const EXPIRES_EARLY_BY = seconds(10);
const ANSWER_WITHIN = seconds(10);
const LOCK_POLL_INTERVAL = 50;

/** `config` is a part of `document`. */
function readConfig({ file, name }: Origin): { document: unknown; config: Fields } {
  const { document } = parseKubeconfig(file);
  const user = listAt(document, "users").find((entry) => textAt(entry, "name") === name);
  return { document, config: fieldsAt(user, "user.auth-provider.config") ?? {} };
}

function idTokenOf(config: Fields): { token: string; expiresAt: number } {
  const token = textAt(config, "id-token") ?? "";
  const claims = tryParseJson(Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
  return { token, expiresAt: seconds(numberAt(claims, "exp") ?? 0) - EXPIRES_EARLY_BY };
}

function required(config: Fields, key: string): string {
  const value = textAt(config, key);
  if (!value) throw new Error(`the auth-provider has no ${key}`);
  return value;
}

/** No caller can cancel it, because a refresh that is broken off loses the new refresh token. */
async function askProvider(config: Fields, url: string, form?: Record<string, string>, authorization?: string) {
  const ca = await readPem(
    textAt(config, "idp-certificate-authority-data"),
    textAt(config, "idp-certificate-authority"),
  );
  const signal = Deadline.signal(ANSWER_WITHIN);
  const headers = {
    ...(form && { "content-type": "application/x-www-form-urlencoded" }),
    ...(authorization && { authorization }),
  };
  const request = {
    method: form && "POST",
    body: form && new URLSearchParams(form),
    headers,
    signal,
    tls: ca && { ca },
  };
  const response = await outgoingFetch(url, request).catch((error: unknown) => {
    const why = signal.aborted ? "it took too long" : (textAt(error, "cause.code") ?? textAt(error, "cause.message"));
    throw new Error(`${url} does not answer: ${why}`);
  });
  return { status: response.status, body: tryParseJson(await response.text()) };
}

async function discoverTokenEndpoint(config: Fields): Promise<string> {
  const url = `${required(config, "idp-issuer-url").replace(/\/$/, "")}/.well-known/openid-configuration`;
  const { status, body } = await askProvider(config, url);
  const endpoint = textAt(body, "token_endpoint");
  if (!endpoint) throw new Error(`${url} names no token_endpoint (HTTP ${status})`);
  return endpoint;
}

/** Not through openid-client, which drops the new refresh token if it objects to anything else in the answer. */
async function redeemRefreshToken(config: Fields, endpoint: string): Promise<unknown> {
  const [id, secret] = [required(config, "client-id"), textAt(config, "client-secret")];
  const form = { grant_type: "refresh_token", refresh_token: required(config, "refresh-token") };
  // A kubeconfig does not say where the provider wants the secret. Like kubectl, try the header and then the body.
  const basic = secret && `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}`;
  let answer = basic ? await askProvider(config, endpoint, form, basic) : undefined;
  if (answer?.status !== 200)
    answer = await askProvider(config, endpoint, { ...form, client_id: id, ...(secret && { client_secret: secret }) });
  if (answer.status === 200) return answer.body;
  throw new Error(`the provider answered ${textAt(answer.body, "error") ?? `HTTP ${answer.status}`}`);
}

/** Takes the lock that kubectl takes to write a kubeconfig. Returns what releases it. */
async function lock(file: string, signal: AbortSignal): Promise<() => void> {
  const path = `${file}.lock`;
  const create = () => writeFileSync(path, "", { flag: "wx" });
  const remove = () => rmSync(path, { force: true });
  while (!signal.aborted) {
    try {
      // A lock that is left behind would stop kubectl too.
      const { forget } = cleanUpAtExit(create, remove);
      return () => {
        forget();
        remove();
      };
    } catch (error) {
      if (textAt(error, "code") !== "EEXIST") throw error;
      await pause(LOCK_POLL_INTERVAL, signal);
    }
  }
  throw new Error(`${path} is in the way. Delete it if no kubectl is running`);
}

async function refresh(origin: Origin, endpoint: string): Promise<void> {
  // Opened first, so that the refresh token is not spent if its successor cannot be stored.
  const file = await open(origin.file, "r+");
  try {
    const { config: before } = readConfig(origin);
    // Another context, Refloat or kubectl may have held the lock for the same purpose.
    if (idTokenOf(before).expiresAt > Date.now()) return;
    const tokens = await redeemRefreshToken(before, endpoint);
    const { document, config } = readConfig(origin);
    Object.assign(config, {
      "id-token": textAt(tokens, "id_token") ?? "",
      "refresh-token": textAt(tokens, "refresh_token") ?? before["refresh-token"],
    });
    // In place, as kubectl writes it, which keeps its owner, its mode and any link or mount.
    const content = Buffer.from(dump(document, { lineWidth: -1, noArrayIndent: true, noRefs: true }));
    await file.writeFile(content);
    await file.truncate(content.length);
    if (!config["id-token"]) throw new Error("the provider gave no id_token");
  } finally {
    await file.close();
  }
}

const READ_ONLY = ["EACCES", "EPERM", "EROFS"];

/** The user's ID token, and when to ask again. */
export async function oidcToken(origin: Origin, signal: AbortSignal): Promise<{ token: string; expiresAt: number }> {
  const { config } = readConfig(origin);
  if (idTokenOf(config).expiresAt > Date.now()) return idTokenOf(config);
  try {
    required(config, "refresh-token");
    const endpoint = await discoverTokenEndpoint(config);
    const unlock = await lock(origin.file, signal);
    await refresh(origin, endpoint).finally(unlock);
  } catch (cause) {
    const why = READ_ONLY.includes(textAt(cause, "code") ?? "")
      ? `a new refresh token could not be stored (${textAt(cause, "message")})`
      : textAt(cause, "message");
    throw new Error(`the id-token of the user "${origin.name}" has expired, and was not refreshed: ${why}`, { cause });
  }
  return idTokenOf(readConfig(origin).config);
}
