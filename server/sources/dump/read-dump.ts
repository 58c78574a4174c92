import { keyOf } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { naming } from "./dump-error";
import { extractObjects } from "./extract-objects";
import { findFiles } from "./find-files";
import { newestCopy } from "./newest-copy";
import { parseJson, rejectJson } from "./parse-json";
import { parseYaml, type Documents } from "./parse-yaml";
import { readFileText, readStreamText } from "./read-text";

export interface Dump {
  /** Trimmed, one copy of each, sorted by identity. */
  objects: KubeObject[];
  /** When the newest file was written. */
  modifiedAt: number;
}

function parse(file: string, text: string): Documents {
  // Whatever the file is called: `clusterctl move` writes JSON into .yaml files.
  const documents = parseJson(text);
  if (documents) return { documents };
  // YAML would forgive some broken JSON, and read `tru` as text.
  return /\.json$/i.test(file) ? rejectJson(text) : parseYaml(text);
}

/** Reads a file, a folder, or standard input for `-`. An error names the file and, where there is one, the line. */
export async function readDump(path: string, onProgress?: (file: string) => void): Promise<Dump> {
  const isStdin = path === "-";
  const name = isStdin ? "standard input" : path;
  const objects = new Map<string, KubeObject>();
  let modifiedAt = 0;

  for (const file of isStdin ? [name] : await naming(name, () => findFiles(path))) {
    onProgress?.(file);
    await naming(file, async () => {
      const content = await (isStdin ? readStreamText(process.stdin) : readFileText(file));
      modifiedAt = Math.max(modifiedAt, content.modifiedAt);
      for (const object of extractObjects(parse(file, content.text))) {
        const key = keyOf(object);
        const other = objects.get(key);
        objects.set(key, other ? newestCopy(other, object) : object);
      }
    });
  }

  if (objects.size === 0) {
    throw new Error(`${name}: no Kubernetes objects found. Expected YAML or JSON, as from "kubectl get -o yaml".`);
  }
  return { objects: [...objects].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object), modifiedAt };
}
