import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { toJson } from "@/lib/api/json";
import type { KubeObject } from "@/lib/kube/object";
import manifest from "@/package.json";
import { DumpError, naming } from "./dump-error";
import { headerFile, SNAPSHOT_VERSION, type Capture } from "./snapshot-format";

/** Even at three bytes each, far below what the reader takes in one file. */
export const CHARACTERS_PER_FILE = 8 * 2 ** 20;

export const assertUnused = (folder: string): Promise<void> =>
  naming(folder, async () => {
    if (existsSync(folder) && (await readdir(folder)).length > 0)
      throw new DumpError("not empty. Name a new folder: a snapshot never replaces or joins other files.");
  });

/** A context's name may hold anything, and the folder may be copied to a disk that ignores case. */
function folderNameFor(name: string, taken: Set<string>): string {
  const plain = name.slice(-100).replace(/[^\w.-]|^[.-]|\.$/g, "_");
  let unique = plain;
  for (let copy = 2; taken.has(unique.toLowerCase()); copy++) unique = `${plain}-${copy}`;
  taken.add(unique.toLowerCase());
  return unique;
}

/** One object a line, for grep and diff. */
function* batchesOf(objects: readonly KubeObject[]): Generator<string[]> {
  let [lines, size]: [string[], number] = [[], 0];
  for (const object of objects) {
    const line = toJson(object);
    lines.push(line);
    if ((size += line.length) < CHARACTERS_PER_FILE) continue;
    yield lines;
    [lines, size] = [[], 0];
  }
  if (lines.length > 0) yield lines;
}

const writeNew = (path: string, text: string) =>
  naming(path, () => writeFile(path, text, { flag: "wx", mode: 0o600, flush: true }));

async function writeCapture(folder: string, capture: Capture, id: string, managementClusters: string[]): Promise<void> {
  const { name, objects, patience, syncStatus, logs, ...origin } = capture;
  if (syncStatus.state === "connecting") throw new Error(`${name} has not been read yet`);
  const stamp = { refloatSnapshot: SNAPSHOT_VERSION, id, managementCluster: name } as const;
  const header = headerFile.encode({
    ...stamp,
    ...origin,
    writtenBy: `refloat ${manifest.version}`,
    managementClusters,
    objectCount: objects.length,
    patienceMilliseconds: patience,
    logs: logs?.size ? Object.fromEntries(logs) : undefined,
    sight: { ...syncStatus, state: syncStatus.state },
  });

  await naming(folder, () => mkdir(folder, { mode: 0o700 }));
  const opening = `${JSON.stringify(stamp).slice(0, -1)},"objects":[`;
  let number = 0;
  for (const lines of batchesOf(objects)) {
    const file = `objects-${String(++number).padStart(4, "0")}.json`;
    await writeNew(join(folder, file), `${opening}\n${lines.join(",\n")}\n]}\n`);
  }
  await writeNew(join(folder, "snapshot.json"), `${toJson(header, 2)}\n`);
}

/** Into a new or empty folder. If it stops halfway, the reader refuses what is there. */
export async function writeSnapshot(folder: string, captures: readonly Capture[]): Promise<void> {
  await assertUnused(folder);
  await naming(folder, () => mkdir(folder, { recursive: true, mode: 0o700 }));
  const [id, names, taken] = [randomUUID(), captures.map(({ name }) => name), new Set<string>()];
  for (const capture of captures)
    await writeCapture(join(folder, folderNameFor(capture.name, taken)), capture, id, names);
}
