import { readFile } from "node:fs/promises";
import { createLocalJWKSet, createRemoteJWKSet, customFetch, type JSONWebKeySet, type JWTVerifyGetKey } from "jose";
import * as client from "openid-client";
import { decodeText } from "@/server/sources/decode-text";
import { isProtected, type JwtBinding } from "../settings";

const TIMEOUT_SECONDS = 5;

// Taken before Next patches the global one to cache and share its answers.
const plainFetch = globalThis.fetch;

/** jose keeps the keys for ten minutes, and asks sooner when it meets a new one. */
const keysAt = (url: string) => createRemoteJWKSet(new URL(url), { [customFetch]: plainFetch });

async function discoverKeys({ issuer, audience }: JwtBinding): Promise<JWTVerifyGetKey> {
  const execute = issuer.startsWith("http:") ? [client.allowInsecureRequests] : [];
  const options = { execute, timeout: TIMEOUT_SECONDS, [client.customFetch]: plainFetch as client.CustomFetch };
  const discovered = await client.discovery(new URL(issuer), audience, undefined, undefined, options);
  const { jwks_uri: url = "" } = discovered.serverMetadata();
  if (!isProtected(url)) throw new Error("its discovery document names no https jwks_uri");
  return keysAt(url);
}

export const readKeyFile = async (file: string): Promise<JWTVerifyGetKey> =>
  createLocalJWKSet(JSON.parse(decodeText(await readFile(file))) as JSONWebKeySet);

/** An issuer is asked on first use, so that Refloat starts while it is down. A file is read each time, as it may rotate. */
export function signingKeysOf(binding: JwtBinding): JWTVerifyGetKey {
  const { jwksUrl, jwksFile } = binding;
  if (jwksUrl) return keysAt(jwksUrl);
  if (jwksFile) return async (header, token) => (await readKeyFile(jwksFile))(header, token);
  let discovered: Promise<JWTVerifyGetKey> | undefined;
  return async (header, token) => {
    discovered ??= discoverKeys(binding).catch((error: unknown) => {
      discovered = undefined;
      throw error;
    });
    return (await discovered)(header, token);
  };
}
