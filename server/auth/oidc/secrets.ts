import { createHash, hkdfSync, randomBytes } from "node:crypto";
import { compactDecrypt, CompactEncrypt } from "jose";

export const newToken = (): string => randomBytes(32).toString("base64url");

/** What the database holds in place of a token, so that a copy of it signs no one in. */
export const digest = (token: string): string => createHash("sha256").update(token).digest("base64url");

const keyFrom = (token: string) => new Uint8Array(hkdfSync("sha256", token, "", "refloat refresh token", 32));

/** The key comes from the session's cookie, so there is none to configure, share between replicas or lose. */
export const seal = (secret: string, token: string): Promise<string> =>
  new CompactEncrypt(Buffer.from(secret)).setProtectedHeader({ alg: "dir", enc: "A256GCM" }).encrypt(keyFrom(token));

export const unseal = async (sealed: string, token: string): Promise<string> =>
  Buffer.from((await compactDecrypt(sealed, keyFrom(token))).plaintext).toString();
