// client-node's own loader throws on a name that two files share, lets the last current-context win, and drops
// tokenFile and as-groups. This one follows kubectl.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { loadAll, YAMLException, type LoadOptions } from "js-yaml";
import { z } from "zod";
import { numberAt } from "@/lib/kube/fields";
import { decodeText } from "../../decode-text";
import { KUBECTL_SCHEMA } from "../../dump/parse-yaml";

// Go writes an unset field as null or as "".
const maybe = <T extends z.ZodType>(type: T) =>
  z.preprocess((value) => (value === "" ? undefined : (value ?? undefined)), type.optional());
const text = maybe(z.string());

const cluster = z.object({
  server: text,
  "certificate-authority": text,
  "certificate-authority-data": text,
  "insecure-skip-tls-verify": maybe(z.boolean()),
  "tls-server-name": text,
  "proxy-url": text,
  extensions: maybe(z.array(z.object({ name: z.string(), extension: z.unknown() }))),
});

const exec = z.object({
  apiVersion: text,
  command: z.string(),
  args: maybe(z.array(z.string())),
  env: maybe(z.array(z.object({ name: z.string(), value: z.string() }))),
  installHint: text,
  provideClusterInfo: maybe(z.boolean()),
});

const user = z.object({
  token: text,
  tokenFile: text,
  "client-certificate": text,
  "client-certificate-data": text,
  "client-key": text,
  "client-key-data": text,
  username: text,
  password: text,
  as: text,
  "as-uid": text,
  "as-groups": maybe(z.array(z.string())),
  "as-user-extra": maybe(z.record(z.string(), z.array(z.string()))),
  "auth-provider": maybe(z.object({ name: z.string(), config: maybe(z.record(z.string(), z.unknown())) })),
  exec: maybe(exec),
});

const context = z.object({ cluster: text, user: text });

const kubeconfigSchema = z.object({
  "current-context": text,
  clusters: maybe(z.array(z.object({ name: z.string(), cluster: maybe(cluster) }))),
  users: maybe(z.array(z.object({ name: z.string(), user: maybe(user) }))),
  contexts: maybe(z.array(z.object({ name: z.string(), context: maybe(context) }))),
});

export type ClusterEntry = z.infer<typeof cluster>;
/** `origin` is where it stands, so that a refreshed token can be written back. */
export type UserEntry = z.infer<typeof user> & { origin?: { file: string; name: string } };
export type ExecEntry = z.infer<typeof exec>;
type ContextEntry = z.infer<typeof context>;

export interface Kubeconfig {
  currentContext?: string;
  clusters: Map<string, ClusterEntry>;
  users: Map<string, UserEntry>;
  contexts: Map<string, ContextEntry>;
}

// Never the parser's full message, which quotes lines that may hold a token.
function explain(error: unknown): string {
  if (error instanceof YAMLException) {
    return `not valid YAML${error.mark ? ` at line ${error.mark.line + 1}` : ""}: ${error.reason}`;
  }
  if (error instanceof z.ZodError) {
    const [issue] = error.issues;
    return issue?.path.length ? `${z.core.toDotPath(issue.path)}: ${issue.message}` : "not a kubeconfig";
  }
  return getSystemErrorMap().get(numberAt(error, "errno") ?? 0)?.[1] ?? String(error);
}

/** Gives the fields that Refloat reads, and the whole `document`. */
export function parseKubeconfigText(text: string, options: LoadOptions = {}) {
  // kubectl reads the first document only, and lets a repeated key win, which is what `json` means here.
  const [document] = loadAll(text, null, { schema: KUBECTL_SCHEMA, json: true, ...options });
  return { ...kubeconfigSchema.parse(document ?? {}), document };
}

export function parseKubeconfig(file: string) {
  try {
    return parseKubeconfigText(decodeText(readFileSync(file)));
  } catch (error) {
    throw new Error(`kubeconfig ${file}: ${explain(error)}`);
  }
}

/** The first file to set a name, or the current context, wins. Paths are relative to the file that has them. */
export function readKubeconfig(files: readonly string[]): Kubeconfig {
  const merged: Kubeconfig = { clusters: new Map(), users: new Map(), contexts: new Map() };
  const add = <T>(entries: Map<string, T>, name: string, entry: T) => entries.has(name) || entries.set(name, entry);

  for (const file of files) {
    const { clusters = [], users = [], contexts = [], "current-context": currentContext } = parseKubeconfig(file);
    const beside = (path: string) => resolve(dirname(file), path);
    merged.currentContext ??= currentContext;
    for (const { name, context = {} } of contexts) add(merged.contexts, name, context);
    for (const { name, cluster = {} } of clusters) {
      cluster["certificate-authority"] &&= beside(cluster["certificate-authority"]);
      add(merged.clusters, name, cluster);
    }
    for (const { name, user = {} } of users) {
      for (const field of ["tokenFile", "client-certificate", "client-key"] as const) {
        const path = user[field];
        if (path) user[field] = beside(path);
      }
      // A bare command is looked up on PATH.
      if (user.exec && basename(user.exec.command) !== user.exec.command) user.exec.command = beside(user.exec.command);
      add(merged.users, name, { ...user, origin: { file, name } });
    }
  }
  return merged;
}

/** A certificate or key stands in a kubeconfig as base64, or in a file that it names. */
export const readPem = async (data: string | undefined, file: string | undefined): Promise<Buffer | undefined> =>
  data ? Buffer.from(data, "base64") : file ? readFile(file) : undefined;
