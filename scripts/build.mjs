// Usage: node scripts/build.mjs [cli] [web] [--force]
// Builds the named parts, or both, unless they are up to date. It runs on a fresh clone, so it imports no package.
import { parseArgs } from "node:util";
import { cli } from "./build/cli.mjs";
import { undoLinkToClone } from "./build/git-install.mjs";
import { contentHash, readStamp, writeStamp } from "./build/stamp.mjs";
import { installMissingTools } from "./build/tools.mjs";
import { web } from "./build/web.mjs";

const PARTS = { cli, web };

const { values, positionals } = parseArgs({ options: { force: { type: "boolean" } }, allowPositionals: true });

try {
  process.chdir(`${import.meta.dirname}/..`);
  undoLinkToClone();
  installMissingTools();
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
    const part = PARTS[name];
    if (!part) throw new Error(`There is no part called ${name}. Choose from: ${Object.keys(PARTS).join(", ")}.`);
    const inputs = [...part.inputs, "scripts/build", "tsconfig.json", "package.json", "package-lock.json"];
    const hash = [contentHash(inputs), ...(part.settings ?? [])].join(" ");
    if (!values.force && readStamp(part.stamp) === hash) continue;
    // A build that fails halfway must not pass for the one before it.
    writeStamp(part.stamp, "");
    await part.build();
    writeStamp(part.stamp, hash);
  }
} catch (error) {
  console.error(`The build failed. ${error.message}`);
  process.exitCode = 1;
}
