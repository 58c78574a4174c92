import { writeFile } from "node:fs/promises";
import { dump } from "js-yaml";

/** A context, with its cluster and user as a kubeconfig spells them. */
export interface ContextEntry {
  name: string;
  cluster: Record<string, unknown>;
  user: Record<string, unknown>;
}

/** Writes one kubeconfig with all these contexts, the first being current, and returns its path. */
export async function writeKubeconfig(path: string, entries: readonly ContextEntry[]): Promise<string> {
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": entries[0]?.name,
    clusters: entries.map(({ name, cluster }) => ({ name, cluster })),
    users: entries.map(({ name, user }) => ({ name, user })),
    contexts: entries.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  };
  await writeFile(path, dump(config), { mode: 0o600 });
  return path;
}
