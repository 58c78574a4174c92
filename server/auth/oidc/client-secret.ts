import { readFile } from "node:fs/promises";
import type { OidcSettings } from "../settings";

/** Nothing for a public client. No message repeats a setting, which someone may have mistaken for the secret's place. */
export async function readClientSecret({
  clientSecretFile,
  clientSecretEnv,
}: OidcSettings): Promise<string | undefined> {
  if (clientSecretEnv) {
    const secret = process.env[clientSecretEnv]?.trim();
    if (!secret) throw new Error("auth.oidc.clientSecretEnv: the environment variable that it names is not set");
    return secret;
  }
  if (!clientSecretFile) return undefined;
  const content = await readFile(clientSecretFile, "utf8").catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`auth.oidc.clientSecretFile: the file cannot be read (${code})`);
  });
  if (!content.trim()) throw new Error("auth.oidc.clientSecretFile: the file is empty");
  return content.trim();
}
