import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import type { z } from "zod";
import { isFields } from "@/lib/kube/fields";
import { naming, NO_BREAK_SPACE, NO_BREAK_SPACE_MESSAGE } from "@/server/sources/dump/dump-error";
import { parseYaml } from "@/server/sources/dump/parse-yaml";
import { readFileText } from "@/server/sources/dump/read-text";
import { configSchema, type Config } from "./config-schema";
import { checkRules } from "./configured-rules";

/** The documents of one YAML file that are not empty, read with the limits and the messages of a dump. */
const readYamlFile = (file: string): Promise<{ text: string; documents: unknown[] }> =>
  naming(file, async () => {
    const { text } = await readFileText(file);
    return { text, documents: parseYaml(text).documents.filter((document) => document != null) };
  });

const DEFAULT_FILE = "refloat.yaml";

/** A key whose lines are all commented out reads as null. It means the same as no key. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isFields(value)) return value;
  const kept = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(kept.map(([key, field]) => [key, withoutNulls(field)]));
}

/** YAML takes one for a letter. So it ends up in a key, or starts a text, or makes one text of a key and its value. */
function hasStrayNoBreakSpace(value: unknown): boolean {
  if (typeof value === "string") return /^(?:[\w./-]+:)?\u00a0/.test(value);
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([key, field]) => key.includes("\u00a0") || hasStrayNoBreakSpace(field));
}

function checkSignIn({ auth, publicUrl, managementClusters }: Config, context: z.RefinementCtx): void {
  const refuse = (message: string, ...path: PropertyKey[]) => context.addIssue({ code: "custom", message, path });
  if (auth && !publicUrl) refuse("auth needs the URL at which people reach Refloat", "publicUrl");
  if (auth) return;
  if (publicUrl) refuse("needs auth: without sign-in the console serves loopback only", "publicUrl");
  for (const [index, { impersonate }] of managementClusters.entries())
    if (impersonate) refuse("needs auth, to know whom to impersonate", "managementClusters", index, "impersonate");
}

/** Reads the named file, else `refloat.yaml` if there is one. Paths in it are relative to the file. */
export async function loadConfig(named: string | undefined): Promise<Config> {
  const file = named ?? DEFAULT_FILE;
  const { text, documents } =
    named === undefined && !existsSync(file) ? { text: "", documents: [] } : await readYamlFile(file);
  const garbled = text.split("\n").findIndex((line) => /^[^#]*\uFFFD/.test(line));
  if (garbled >= 0) throw new Error(`${file}, line ${garbled + 1}: not UTF-8 text. Save the file again as UTF-8.`);
  const [document = {}, second] = documents;
  if (second !== undefined) throw new Error(`${file}: expected one YAML document, and found several`);
  const schema = configSchema.superRefine(checkSignIn).superRefine(checkRules);
  const { data: config, error } = schema.safeParse(withoutNulls(document));
  const pasted = text.split("\n").findIndex((line) => NO_BREAK_SPACE.test(line));
  // A long text, such as a rule's advice, may hold one on purpose.
  if (pasted >= 0 && hasStrayNoBreakSpace(document))
    throw new Error(`${file}, line ${pasted + 1}: ${NO_BREAK_SPACE_MESSAGE}`);
  if (error) {
    // Only a config with a mistake pays for loading a second YAML parser.
    const { describeMistakes } = await import("./config-errors");
    throw new Error(describeMistakes(file, text, error));
  }

  const locate = (path: string | undefined) => path && resolve(dirname(file), path.replace(/^~(?=\/)/, homedir()));
  if (config.auth?.oidc) config.auth.oidc.clientSecretFile = locate(config.auth.oidc.clientSecretFile);
  for (const binding of config.auth?.jwt ?? []) binding.jwksFile = locate(binding.jwksFile);
  for (const { workloads } of config.managementClusters)
    if (typeof workloads === "object") workloads.kubeconfig = locate(workloads.kubeconfig);
  for (const receiver of config.alerts.receivers)
    Object.assign(receiver, { urlFile: locate(receiver.urlFile), tokenFile: locate(receiver.tokenFile) });
  return {
    ...config,
    kubeconfig: locate(config.kubeconfig),
    dataDir: locate(config.dataDir),
    managementClusters: config.managementClusters.map((entry) => ({ ...entry, kubeconfig: locate(entry.kubeconfig) })),
  };
}
