import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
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
