import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../package.json";
import { startRefloat } from "./harness/refloat";

const ROOT = join(import.meta.dirname, "..");

const npm = async (cwd: string, ...args: string[]) =>
  (await promisify(execFile)("npm", args, { cwd, maxBuffer: 2 ** 26 })).stdout;

test("the tarball, installed in another folder, serves the dashboard", { timeout: 900_000 }, async () => {
  const folder = await mkdtemp(join(tmpdir(), "refloat-package-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }), 120_000);

  const tarball = (await npm(ROOT, "pack", "--pack-destination", folder)).trim().split("\n").at(-1);
  await writeFile(join(folder, "package.json"), "{}");
  await npm(folder, "install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`);

  expect(existsSync(join(folder, "node_modules/next")), "Next and its compilers are installed").toBe(false);
  const { packages } = JSON.parse(await readFile(join(folder, "package-lock.json"), "utf8"));
  const withScripts = Object.keys(packages).filter((path) => packages[path].hasInstallScript);
  expect(withScripts, "These have install scripts").toEqual([]);

  const refloat = await startRefloat(["--demo"], { bin: join(folder, "node_modules/.bin/refloat"), cwd: folder });
  onTestFinished(async () => void (await refloat.stop()));
  async function get(path: string) {
    const response = await fetch(refloat.url + path);
    expect([path, response.status]).toEqual([path, 200]);
    return response.text();
  }

  const triage = await get("/");
  expect(triage).toMatch(/<h1[^>]*>\d+ causes hold up \d+ clusters<\/h1>/);
  expect(await get("/clusters")).toContain("/clusters/eu-west/platform/core-1");
  expect(await get("/clusters/eu-west/platform/core-1")).toContain("2 of 3 members are healthy");
  expect(await get("/rules")).toContain('id="stale-failure"');
  expect(await get("/api/v1/findings")).toContain('"rule":"stale-failure"');

  const assets = [...new Set(triage.match(/\/_next\/static\/[^"\\]+/g))];
  expect(assets).toEqual(expect.arrayContaining([expect.stringMatching(/\.js$/), expect.stringMatching(/\.css$/)]));
  await Promise.all(assets.map(get));
});

// The real manifest and build script, with two small dependencies and nothing to build, because that takes minutes.
test("a global install from git gives a command that runs", async () => {
  const folder = await mkdtemp(join(tmpdir(), "refloat-git-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const [clone, prefix] = [join(folder, "clone"), join(folder, "global")];
  for (const path of ["bin", "scripts"]) await cp(join(ROOT, path), join(clone, path), { recursive: true });
  const names = ["cookie", ...manifest.bundleDependencies];
  const dependencies = Object.fromEntries(names.map((name) => [name, manifest.dependencies[name]]));
  const files = {
    "package.json": JSON.stringify({ ...manifest, dependencies, devDependencies: {} }),
    "main.js": `${names.map((name) => `import "${name}";`).join("")} console.log("It runs");`,
    "scripts/build/web.mjs": `export const web = { inputs: [], stamp: "dist/web.stamp", build() {} };`,
    "scripts/build/cli.mjs": `import { cpSync } from "node:fs";
      export const cli = { inputs: [], stamp: "dist/cli.stamp", build: () => cpSync("main.js", "dist/cli.js") };`,
  };
  for (const [path, content] of Object.entries(files)) await writeFile(join(clone, path), content);
  await npm(clone, "install", "--package-lock-only", "--ignore-scripts", "--prefer-offline", "--no-audit");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "All"]])
    await promisify(execFile)("git", args, { cwd: clone });

  await npm(folder, "install", "--global", "--prefix", prefix, "--prefer-offline", "--no-audit", `git+file://${clone}`);
  expect((await promisify(execFile)(join(prefix, "bin/refloat"))).stdout).toBe("It runs\n");
});
