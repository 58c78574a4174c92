import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";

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
export async function findFiles(path: string): Promise<string[]> {
  return (await stat(path)).isDirectory() ? filesUnder(path, new Set()) : [path];
}
