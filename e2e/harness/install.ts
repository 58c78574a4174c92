// Installs programs once into the user's cache folder: from conda-forge, or else from their makers' release.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);

export interface Software {
  /** Of its folder in the cache, so it should have the version. */
  name: string;
  condaPackages?: string[];
  /** A .tar.gz, and how many folders deep its programs lie. */
  release?: { url: string; depth: number };
}

/** As Go spells it. */
export const PLATFORM = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;

const hasMicromamba = () =>
  run("micromamba", ["--version"]).then(
    () => true,
    () => false,
  );

async function installFromConda(condaPackages: string[], prefix: string): Promise<void> {
  await run("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...condaPackages]);
}

async function installFromRelease({ url, depth }: NonNullable<Software["release"]>, prefix: string): Promise<void> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  await mkdir(join(prefix, "bin"), { recursive: true });
  await writeFile(join(prefix, "release.tar.gz"), Buffer.from(await response.arrayBuffer()));
  await run("tar", ["-xzf", "release.tar.gz", "-C", "bin", `--strip-components=${depth}`], { cwd: prefix });
  await rm(join(prefix, "release.tar.gz"));
}

/** Resolves to the folder that has its programs. */
export async function install(software: Software): Promise<string> {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "refloat", software.name);
  const programs = join(prefix, "bin");
  if (existsSync(programs)) return programs;
  console.error(`Installing ${software.name} into ${prefix}`);
  await mkdir(dirname(prefix), { recursive: true });
  // Linked into place when complete, so that no run sees half an install. Some programs do not survive being moved.
  const scratch = await mkdtemp(`${prefix}-`);
  try {
    const staged = join(scratch, "prefix");
    const { name, condaPackages, release } = software;
    if (condaPackages && (await hasMicromamba())) await installFromConda(condaPackages, staged);
    else if (release) await installFromRelease(release, staged);
    else throw new Error(`Put the programs of ${name}, or micromamba, on PATH.`);
    await symlink(staged, prefix);
  } catch (error) {
    await rm(scratch, { recursive: true, force: true });
    if (!existsSync(programs)) throw error;
  }
  return programs;
}
