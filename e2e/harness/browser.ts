// Finds Chromium, installing it if need be.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { chromium, type LaunchOptions } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome"];

const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));

function run(program: string, ...args: string[]): void {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  execFileSync(program, args, { stdio: ["ignore", process.stderr, process.stderr], env });
}

/** Ubuntu's package is a stub that asks for a snap, so being on PATH is not enough. */
function works(path: string): boolean {
  try {
    execFileSync(path, ["--version"], { stdio: "ignore" });
    return true;
  } catch {
    return false;
  }
}

const findChromium = (): string | undefined =>
  [...NAMES.map(onPath), chromium.executablePath()].find((path) => path !== undefined && works(path));

function installFromApt(): string | undefined {
  if (process.getuid?.() !== 0 || !onPath("apt-get")) return undefined;
  try {
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium");
  } catch {
    console.error("apt could not install Chromium. Trying Playwright's download.");
  }
  return findChromium();
}

function installFromPlaywright(): string | undefined {
  const cli = createRequire(import.meta.url).resolve("@playwright/test/cli");
  run(process.execPath, cli, "install", "--no-shell", "chromium");
  return findChromium();
}

export function launchOptions(): LaunchOptions {
  const executablePath = findChromium() ?? installFromApt() ?? installFromPlaywright();
  if (!executablePath)
    throw new Error(`Could not install a Chromium that runs. Put one of ${NAMES.join(", ")} on PATH.`);
  return {
    executablePath,
    args: [
      "--disable-background-networking",
      "--no-proxy-server",
      // Whatever Chromium still tries by itself finds no address.
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  };
}
