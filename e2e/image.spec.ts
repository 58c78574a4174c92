// One build serves two purposes: it follows the Dockerfile, and it is made for a sub-path.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { expect, headline, indicator, open, test } from "./harness/browser-fixtures";
import { buildImageFiles } from "./harness/image";
import { BINDINGS, serveWithConfig, startSso } from "./harness/sso";
import { rawGet } from "./harness/visitor";

const basePath = "/tools/refloat";
const PAGES = ["Clusters", "Rollouts", "Moves", "Providers", "History", "Activity", "Report", "Triage"];

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

let folder: string, app: string, bin: string, builtAt: number;
test.describe.configure({ mode: "serial" });
test.beforeAll(async () => {
  test.setTimeout(900_000);
  folder = await mkdtemp(join(tmpdir(), "refloat-image-"));
  app = await buildImageFiles(folder, { REFLOAT_BASE_PATH: basePath });
  bin = join(app, "bin/refloat.js");
  builtAt = Date.now();
});
test.afterAll(() => rm(folder, { recursive: true, force: true }));

/** What the page asks of this origin outside the base path, or does not find. */
function watchStrays(page: Page, url: string): string[] {
  const strays: string[] = [];
  page.on("response", (response) => {
    const isOurs = new URL(response.url()).origin === new URL(url).origin;
    if (isOurs && (!response.url().startsWith(url) || response.status() === 404)) strays.push(response.url());
  });
  return strays;
}

async function expectLinksUnder(page: Page, url: string) {
  const targets = await page
    .locator("a[href]:not([target=_blank]), link[href]:not([rel=preconnect]), form[action]")
    .evaluateAll((elements) => elements.map((element) => element.href ?? element.action));
  expect(targets).not.toEqual([]);
  expect(targets.filter((target) => !target.startsWith(url))).toEqual([]);
}

async function clearFailure(page: Page) {
  await button(page, "Clear failure…").click();
  await page.getByLabel("Reason, for the audit log").fill("It has cleared");
  await button(page, "Clear failure").click();
  await expect(page.getByRole("dialog")).toContainText("Changed the copy of eu-west");
}

test("pages, links, fetches, the stream and the status page stay under the base path", async ({ page, serve }) => {
  const { url, port } = await serve(["--demo"], { bin });
  expect(url).toBe(`http://127.0.0.1:${port}${basePath}`);
  await open(page, `http://127.0.0.1:${port}/`);
  await expect(page).toHaveURL(url);

  const strays = watchStrays(page, url);
  const [{ id, since }] = (await (await fetch(`${url}/api/v1/findings`)).json()).findings;
  const linkOfAlert = `${url}/incidents/of/${id}?since=${since}`;
  await expect(async () => {
    await open(page, linkOfAlert);
    expect(page.url()).toMatch(new RegExp(`^${url}/incidents/[\\da-f-]+$`));
  }).toPass();
  await expectLinksUnder(page, url);
  await open(page, `${url}/?advisories=true`);
  await expect(page).toHaveURL(`${url}?advisories=true`);
  for (const name of PAGES) {
    const tab = page.getByRole("navigation").getByRole("link", { name }).first();
    await tab.click();
    await expect(tab).toHaveAttribute("aria-current", "page");
    await expectLinksUnder(page, url);
  }

  await page.getByRole("combobox", { name: "Find a cluster" }).fill("edge-1");
  await page.getByRole("option", { name: /edge-1.*eu-west \/ retail/ }).click();
  await expect(page).toHaveURL(`${url}/clusters/eu-west/retail/edge-1`);
  await clearFailure(page);
  await page.keyboard.press("Escape");
  // Only the stream can tell the page that the finding is gone.
  await expect(button(page, "Clear failure…")).toBeHidden();
  await link(page, "Timeline").click();
  await expect(page).toHaveURL(`${url}/clusters/eu-west/retail/edge-1?tab=timeline`);
  await expectLinksUnder(page, url);

  await link(page, "Status page").click();
  await expect(page).toHaveURL(`${url}/status`);
  for (const name of ["Atom feed", "JSON", "Badge"]) {
    const target = await link(page, name).evaluate((anchor) => anchor.href);
    expect([target, (await fetch(target)).status]).toEqual([expect.stringContaining(`${url}/status/`), 200]);
  }
  expect((await (await fetch(`${url}/api/v1/clusters?limit=1`)).json()).clusters).toHaveLength(1);
  expect(strays).toEqual([]);
});

test("sign-in returns to the page, with a cookie that no neighbour on the host gets", async ({ page, context }) => {
  const sso = await startSso({}, { bin, basePath });
  try {
    const strays = watchStrays(page, sso.url);
    for (const path of ["/status", "?advisories=true", "/clusters/eu-west/retail/edge-1"]) {
      await context.clearCookies();
      await page.goto(sso.url + path);
      await link(page, "Sign in").click();
      await link(page, "petra").click();
      await expect(page).toHaveURL(sso.url + path);
    }
    const cookies = (await context.cookies()).filter(({ name }) => name.startsWith("refloat-"));
    expect(cookies.map(({ path }) => path)).toEqual([basePath, basePath]);
    await expect(indicator(page)).not.toHaveText("Connecting");
    await clearFailure(page);
    await page.keyboard.press("Escape");

    await button(page, "Sign out").click();
    await expect(headline(page)).toHaveText("You are signed out");
    expect((await context.cookies()).map(({ name }) => name)).not.toContain("refloat-session");
    expect(strays).toEqual([]);

    const statusAsPod = async (path: string) => (await rawGet(sso.port, path, { host: "192.0.2.1" })).status;
    const paths = ["/healthz", "/readyz", `${basePath}/readyz`, `${basePath}/sign-in`];
    expect(await Promise.all(paths.map(statusAsPod))).toEqual([200, 200, 200, 403]);
  } finally {
    await sso.stop();
  }
});

test("a setting that disagrees with the build is refused", async () => {
  const auth = { proxy: { trustedPeers: ["127.0.0.1"] }, bindings: BINDINGS };
  const serve = (publicUrl: string, bin?: string) => serveWithConfig({ publicUrl, auth }, ["--demo"], 0, bin);
  await expect(serve("https://example.com", bin)).rejects.toThrow(
    `publicUrl has the path /, but the pages are built for ${basePath}. Change it, or build again with REFLOAT_BASE_PATH="".`,
  );
  await expect(serve("https://example.com/refloat/")).rejects.toThrow(
    'publicUrl has the path /refloat, but the pages are built for /. Change it, or build again with REFLOAT_BASE_PATH="/refloat".',
  );

  const withPath = (path: string, ...args: string[]) =>
    promisify(execFile)(process.execPath, args, { cwd: app, env: { ...process.env, REFLOAT_BASE_PATH: path } });
  await expect(withPath("/other", bin, "serve", "--demo", "--port=0")).rejects.toThrow(
    `REFLOAT_BASE_PATH has the path /other, but the pages are built for ${basePath}.`,
  );
  for (const path of ["refloat", "/", "/refloat/", "/a b", "/..", "https://example.com/refloat"])
    await expect(withPath(path, "next.config.mjs")).rejects.toThrow("REFLOAT_BASE_PATH: expected a path such as");
});

test("the app's folder has no development tools, and nothing above wrote to it", async () => {
  const installed = ["pino", "next", "vitest", "eslint"].filter((name) => existsSync(join(app, "node_modules", name)));
  expect(installed).toEqual(["pino"]);
  const paths = ["", ...(await readdir(app, { recursive: true }))];
  const times = await Promise.all(paths.map(async (path) => (await stat(join(app, path))).mtimeMs));
  expect(paths.filter((_, index) => times[index] > builtAt)).toEqual([]);
});
