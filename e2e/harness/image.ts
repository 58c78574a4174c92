// Follows the Dockerfile's build stage in a folder, so that no container engine is needed.
import { execFile } from "node:child_process";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

const ROOT = join(import.meta.dirname, "../..");

const linesOf = async (file: string) => (await readFile(join(ROOT, "deploy", file), "utf8")).split("\n");

const run = promisify(execFile);

/** Resolves to what becomes the image's /app. */
export async function buildImageFiles(folder: string, buildArgs: Record<string, string>): Promise<string> {
  const context = (await linesOf("Dockerfile.dockerignore")).flatMap((line) => /^!(.+)/.exec(line)?.[1] ?? []);
  await Promise.all(context.map((path) => cp(join(ROOT, path), join(folder, path), { recursive: true })));
  // The checkout's packages stand in for `npm ci`, which takes longer. Node's own copy is slow for so many files.
  await run("cp", ["-RP", join(ROOT, "node_modules"), folder]);

  const dockerfile = await linesOf("Dockerfile");
  const lastStage = dockerfile.findLastIndex((line) => line.startsWith("FROM "));
  const env = { ...process.env };
  for (const line of dockerfile.slice(dockerfile.indexOf("COPY . ."), lastStage)) {
    const [, argument, command] = /^(?:ARG (\w+)|RUN (.+))/.exec(line) ?? [];
    if (argument) env[argument] = buildArgs[argument];
    if (command) await run("sh", ["-c", command], { cwd: folder, env, maxBuffer: 2 ** 26 });
  }

  const [, app] = /^COPY --from=build \/src\/(\S+) \/app$/m.exec(dockerfile.join("\n")) ?? [];
  if (!app) throw new Error("The Dockerfile copies nothing to /app");
  return join(folder, app);
}
