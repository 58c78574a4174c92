// Finds Chromium, installing it if need be.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { chromium, type LaunchOptions } from "@playwright/test";
import { findOrAptInstall, onPath, runAloud } from "./system";

/** The headless shell first, because it needs a quarter less CPU time. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome-stable", "google-chrome"];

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

function installFromPlaywright(): string | undefined {
  const cli = createRequire(import.meta.url).resolve("@playwright/test/cli");
  runAloud(process.execPath, cli, "install", "--no-shell", "chromium");
  return findChromium();
}

export function launchOptions(): LaunchOptions {
  const executablePath = findOrAptInstall("chromium-headless-shell", findChromium) ?? installFromPlaywright();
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
