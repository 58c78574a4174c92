import { cpSync, existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { run } from "./run.mjs";

const EXTERNALS = ".next/node_modules";
const OUTPUT = "dist/web";

/** The pages and routes. They import only types from server/, so a change there needs no rebuild. */
export const web = {
  inputs: ["app", "components", "lib", "public", "next.config.mjs", "postcss.config.mjs"],
  settings: [process.env.REFLOAT_BASE_PATH ?? ""],
  stamp: "dist/web.stamp",
  build() {
    run(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
      NODE_ENV: "production",
      NEXT_TELEMETRY_DISABLED: "1",
    });
    // Turbopack reaches these through symlinks that `npm pack` drops, so the route would fail only after an install.
    const externals = existsSync(EXTERNALS) ? readdirSync(EXTERNALS) : [];
    if (externals.length > 0) {
      throw new Error(`app/, components/ and lib/ must not import server-only packages: ${externals.join(", ")}`);
    }
    rmSync(OUTPUT, { recursive: true, force: true });
    renameSync(".next/standalone", OUTPUT);
    // Next leaves these out, for those who serve them from elsewhere.
    for (const path of [".next/static", "public", "node_modules/next/license.md"])
      cpSync(path, `${OUTPUT}/${path}`, { recursive: true });
  },
};
