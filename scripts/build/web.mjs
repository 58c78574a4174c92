import { existsSync, readdirSync } from "node:fs";
import { run } from "./run.mjs";

const EXTERNALS = ".next/node_modules";

/** The pages and routes. They import only types from server/, so a change there needs no rebuild. */
export const web = {
  inputs: ["app", "components", "lib", "public", "next.config.mjs", "postcss.config.mjs"],
  settings: [process.env.REFLOAT_BASE_PATH ?? ""],
  stamp: ".next/web.stamp",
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
  },
};
