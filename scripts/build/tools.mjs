import { existsSync, readFileSync } from "node:fs";
import { run } from "./run.mjs";

const isInstalled = (name) => existsSync(`node_modules/${name}/package.json`);

export function installMissingTools() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  if (Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) return;

  console.error("Installing dependencies…");
  // `npm ci` starts by emptying node_modules, which would cut the ground from under whatever is running from it.
  const command = existsSync("node_modules") ? ["install", "--no-save"] : ["ci"];
  // Without --ignore-scripts, npm would run `prepare`, and so this script, again.
  const args = [...command, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith("npm-cli.js")) run(process.execPath, [npm, ...args]);
  else run("npm", args);
}
