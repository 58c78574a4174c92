import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { isFields } from "@/lib/kube/fields";
import { readYamlFile } from "@/server/sources/dump/read-yaml-file";
import { configSchema, type Config } from "./config-schema";

const DEFAULT_FILE = "refloat.yaml";

/** A key whose lines are all commented out reads as null. It means the same as no key. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isFields(value)) return value;
  const kept = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(kept.map(([key, field]) => [key, withoutNulls(field)]));
}

function describeIssue(issue: z.core.$ZodIssue): string[] {
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => `${z.core.toDotPath([...issue.path, key])}: unknown key`);
  return [`${z.core.toDotPath(issue.path) || "the top level"}: ${issue.message.replace(/^Invalid input: /, "")}`];
}

/** Reads the named file, else `refloat.yaml` if there is one. Paths in it are relative to the file. */
export async function loadConfig(named: string | undefined): Promise<Config> {
  const file = named ?? DEFAULT_FILE;
  const [document = {}, second] = named === undefined && !existsSync(file) ? [] : await readYamlFile(file);
  if (second !== undefined) throw new Error(`${file}: expected one YAML document, and found several`);
  const { data: config, error } = configSchema.safeParse(withoutNulls(document));
  if (error)
    throw new Error(
      error.issues
        .flatMap(describeIssue)
        .map((line) => `${file}: ${line}`)
        .join("\n"),
    );

  const locate = (path: string | undefined) => path && resolve(dirname(file), path.replace(/^~(?=\/)/, homedir()));
  return {
    ...config,
    kubeconfig: locate(config.kubeconfig),
    dataDir: locate(config.dataDir),
    managementClusters: config.managementClusters.map((entry) => ({ ...entry, kubeconfig: locate(entry.kubeconfig) })),
  };
}
