import { existsSync, readFileSync } from "node:fs";
import { run } from "./run.mjs";

const isInstalled = (name) => existsSync(`node_modules/${name}/package.json`);

export function installMissingTools() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) install();
}

function install() {
  console.error("Installing dependencies…");
  // `npm ci` starts by emptying node_modules, which would cut the ground from under whatever is running from it.
  const command = existsSync("node_modules") ? ["install", "--no-save"] : ["ci"];
  // Without --ignore-scripts, npm would run `prepare`, and so this script, again.
  npm(...command, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}

function npm(...args) {
  const script = process.env.npm_execpath;
  // Under `npm install -g`, the environment would send this npm to the global folder too.
  const here = [...args, "--no-global", "--location=project", "--prefix=."];
  if (script?.endsWith("npm-cli.js")) run(process.execPath, [script, ...here]);
  else run("npm", here);
}
