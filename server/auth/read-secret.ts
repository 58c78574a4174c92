import { readFile } from "node:fs/promises";
import { decodeText } from "@/server/sources/decode-text";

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
