// The machine's own programs.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

export const isRoot = process.getuid?.() === 0;

export const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));

export function runAloud(program: string, ...args: string[]): void {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  execFileSync(program, args, { stdio: ["ignore", process.stderr, process.stderr], env });
}

/** What `find` gives, after installing the package if need be and if possible, as it is for root in CI. */
export function findOrAptInstall(aptPackage: string, find: () => string | undefined): string | undefined {
  const found = find();
  if (found || !isRoot || !onPath("apt-get")) return found;
  try {
    // Test files run side by side, and apt fails instead of waiting for another apt.
    const apt = (...args: string[]) => runAloud("flock", join(tmpdir(), "refloat-apt.lock"), "apt-get", ...args);
    apt("update", "-qq");
    apt("install", "-y", "-qq", "--no-install-recommends", aptPackage);
  } catch {
    console.error(`apt could not install ${aptPackage}.`);
  }
  return find();
}
