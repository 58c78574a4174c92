import { createHash, hkdfSync, randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { compactDecrypt, CompactEncrypt } from "jose";
import { decodeText } from "@/server/sources/decode-text";

export const newToken = (): string => randomBytes(32).toString("base64url");

/** What the database holds in place of a token, so that a copy of it signs no one in. */
export const digest = (token: string): string => createHash("sha256").update(token).digest("base64url");

const keyFrom = (token: string) => new Uint8Array(hkdfSync("sha256", token, "", "refloat refresh token", 32));

/** The key comes from what the client holds, such as its cookie, so there is none to configure, share or lose. */
export const seal = (secret: string, token: string): Promise<string> =>
  new CompactEncrypt(Buffer.from(secret)).setProtectedHeader({ alg: "dir", enc: "A256GCM" }).encrypt(keyFrom(token));

export const unseal = async (sealed: string, token: string): Promise<string> =>
  Buffer.from((await compactDecrypt(sealed, keyFrom(token))).plaintext).toString();

/**
 * Reads what the config's `<key>Env` or `<key>File` names, and gives nothing if neither is set. No message repeats a
 * setting, which someone may have mistaken for the secret's place.
 */
export async function readSecret(
  key: string,
  { file, env }: { file?: string; env?: string },
): Promise<string | undefined> {
  if (env) {
    const secret = process.env[env]?.trim();
    if (!secret) throw new Error(`${key}Env: the environment variable that it names is not set`);
    return secret;
  }
  if (!file) return undefined;
  const content = await readFile(file).then(decodeText, ({ code }: NodeJS.ErrnoException) => {
    throw new Error(`${key}File: the file cannot be read (${code})`);
  });
  if (!content.trim()) throw new Error(`${key}File: the file is empty`);
  return content.trim();
}
