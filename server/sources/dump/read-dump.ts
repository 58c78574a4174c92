import { readdir, realpath, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { isFields } from "@/lib/kube/fields";
import { keyOf } from "@/lib/kube/identity";
import type { Fields, KubeObject } from "@/lib/kube/object";
import type { SkippedFile } from "../source";
import { findOutputForPeople, naming } from "./dump-error";
import { extractObjects, wrongTypeIn } from "./extract-objects";
import { parseJson, rejectJson } from "./parse-json";
import { parseYaml, type Documents } from "./parse-yaml";
import { readFileText, readStreamText } from "./read-text";
import { SnapshotFiles, type Capture } from "./snapshot-format";

async function filesUnder(folder: string, visited: Set<string>): Promise<string[]> {
  // Links are followed, as a mounted ConfigMap needs, so a folder may come round again.
  const real = await realpath(folder);
  if (visited.has(real)) return [];
  visited.add(real);

  const files: string[] = [];
  for (const name of (await readdir(folder)).toSorted()) {
    if (name.startsWith(".")) continue;
    const path = join(folder, name);
    const entry = await stat(path).catch(() => undefined);
    if (entry?.isDirectory()) files.push(...(await filesUnder(path, visited)));
    else files.push(path);
  }
  return files;
}

/** The path itself, or the files under it that are not hidden. */
async function findFiles(path: string): Promise<string[]> {
  return (await stat(path)).isDirectory() ? filesUnder(path, new Set()) : [path];
}

interface Dump {
  /** Trimmed, one copy of each, sorted by identity. */
  objects: KubeObject[];
  /** When the newest file that gave objects was written. */
  modifiedAt: number;
  /** What `refloat snapshot` wrote. Either this or `objects` is empty. */
  captures: Capture[];
  /** The files of a folder that gave no object. */
  skipped: SkippedFile[];
}

const DUMP_FILE = /\.(ya?ml|json)(\.gz)?$/i;
/** What only an API server or `refloat snapshot` writes. A dump may hold templates too, as in a HelmChartProxy. */
const FROM_A_SERVER = /refloatSnapshot|\b(uid|resourceVersion|status)"?:|creationTimestamp"?: ?["']?\d/;

const isSnapshotFile = (document: unknown): document is Fields => isFields(document) && "refloatSnapshot" in document;

function parse(file: string, text: string): Documents {
  // Whatever the file is called: `clusterctl move` writes JSON into .yaml files.
  const documents = parseJson(text);
  if (documents) return { documents };
  // YAML would forgive some broken JSON, and read `tru` as text.
  return /\.json(\.gz)?$/i.test(file) ? rejectJson(text) : parseYaml(text);
}

function readContent(file: string, text: string, isInFolder: boolean) {
  try {
    const parsed = parse(file, text);
    const found = {
      snapshotFiles: parsed.documents.filter(isSnapshotFile),
      objects: extractObjects(parsed, wrongTypeIn),
    };
    if (found.snapshotFiles.length + found.objects.length > 0) return found;
  } catch (error) {
    // Skipping a damaged dump could hide a fault, so only what cannot be one is passed over.
    const mayBeDump = FROM_A_SERVER.test(text) || (text.includes("apiVersion") && !text.includes("{{"));
    if (mayBeDump || !isInFolder) throw findOutputForPeople(text) ?? error;
  }
  const forPeople = findOutputForPeople(text);
  if (forPeople && !isInFolder) throw forPeople;
  return { snapshotFiles: [], objects: [], whySkipped: forPeople?.message ?? "it holds no Kubernetes object" };
}

const versionOf = ({ metadata: { resourceVersion = "" } }: KubeObject): bigint =>
  /^\d+$/.test(resourceVersion) ? BigInt(resourceVersion) : -1n;

/** Of two copies of one object, the newer. Content breaks a tie, so that their order never decides. */
function newestCopy(a: KubeObject, b: KubeObject): KubeObject {
  if (versionOf(a) !== versionOf(b)) return versionOf(a) > versionOf(b) ? a : b;
  return JSON.stringify(a) > JSON.stringify(b) ? a : b;
}

/** Reads a file, a folder, or standard input for `-`. An error names the file and, where there is one, the line. */
export async function readDump(path: string, onProgress?: (file: string) => void): Promise<Dump> {
  const isStdin = path === "-";
  const name = isStdin ? "standard input" : path;
  const objects = new Map<string, KubeObject>();
  const snapshot = new SnapshotFiles();
  const skipped: Dump["skipped"] = [];
  let modifiedAt = 0;
  let firstOrdinaryFile: string | undefined;
  let isWholeFolder = isStdin;

  for (const file of isStdin ? [name] : await naming(name, () => findFiles(path))) {
    const isInFolder = file !== name;
    if (isInFolder && !DUMP_FILE.test(file)) {
      skipped.push({ file, reason: "its name does not end in .yaml, .yml or .json, with or without .gz" });
      continue;
    }
    onProgress?.(file);
    await naming(file, async () => {
      const content = await (isStdin ? readStreamText(process.stdin) : readFileText(file));
      const found = readContent(file, content.text, isInFolder);
      if ("whySkipped" in found) skipped.push({ file, reason: found.whySkipped });
      else modifiedAt = Math.max(modifiedAt, content.modifiedAt);
      for (const document of found.snapshotFiles) {
        snapshot.add(document);
        isWholeFolder ||= isInFolder && resolve(dirname(file)) !== resolve(path);
      }
      for (const object of found.objects) {
        firstOrdinaryFile ??= file;
        const key = keyOf(object);
        const other = objects.get(key);
        objects.set(key, other ? newestCopy(other, object) : object);
      }
    });
  }

  const captures = await naming(name, () => snapshot.captures(isWholeFolder));
  if (captures.length > 0 && firstOrdinaryFile) {
    throw new Error(`${firstOrdinaryFile}: holds objects that are not part of the snapshot beside it. Move it away.`);
  }
  if (objects.size + captures.length === 0) {
    throw new Error(`${name}: no Kubernetes objects found. Expected YAML or JSON, as from "kubectl get -o yaml".`);
  }
  const sorted = [...objects].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object);
  return { objects: sorted, modifiedAt, captures, skipped };
}
