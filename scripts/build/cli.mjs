import { readdirSync, rmSync } from "node:fs";

/** The command line and the server. It never touches the web build. */
export const cli = {
  inputs: ["lib", "server"],
  stamp: "dist/cli.stamp",
  async build() {
    const esbuild = await import("esbuild");
    const { metafile } = await esbuild.build({
      entryPoints: {
        cli: "server/cli/main.ts",
        "sqlite-reader": "server/store/sqlite-reader.ts",
        "sqlite-worker": "server/store/sqlite-worker.ts",
      },
      outdir: "dist",
      bundle: true,
      // Splitting keeps dynamic imports lazy, so that `check` does not pay for loading Next.
      splitting: true,
      packages: "external",
      platform: "node",
      format: "esm",
      target: "node20.19",
      metafile: true,
      logLevel: "warning",
    });
    const scripts = readdirSync("dist").filter((name) => name.endsWith(".js"));
    for (const name of scripts) if (!(`dist/${name}` in metafile.outputs)) rmSync(`dist/${name}`);
  },
};
