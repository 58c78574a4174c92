import { z } from "zod";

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

export const kubeconfigSchema = z.object({
  "current-context": text,
  clusters: maybe(z.array(z.object({ name: z.string(), cluster: maybe(cluster) }))),
  users: maybe(z.array(z.object({ name: z.string(), user: maybe(user) }))),
  contexts: maybe(z.array(z.object({ name: z.string(), context: maybe(context) }))),
});

export type ClusterEntry = z.infer<typeof cluster>;
export type UserEntry = z.infer<typeof user>;
export type ExecEntry = z.infer<typeof exec>;
export type ContextEntry = z.infer<typeof context>;
