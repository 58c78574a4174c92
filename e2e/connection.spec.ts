import type { Page } from "@playwright/test";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { expect, headline, indicator, open, test } from "./harness/browser-fixtures";
import { startBrowserProxy } from "./harness/browser-proxy";

const lostBanner = (page: Page) => page.getByRole("alert").filter({ hasText: "lost its connection" });

test("a page outlives a restart of Refloat behind a proxy, and claims nothing meanwhile", async ({
  page,
  serve,
  serveDump,
}) => {
  const before = await serveDump("lab", buildCluster().objects, NOW);
  const proxy = await startBrowserProxy(before.port);
  try {
    await open(page, proxy.url);
    await expect(headline(page)).toHaveText("Nothing in this dump needs attention");
    let loads = 0;
    page.on("load", () => loads++);

    expect(await before.stop()).toBe(0);
    await expect(lostBanner(page)).toContainText(/What you see is \d+ s old/);
    await expect(headline(page)).toHaveText("The fleet’s present state is unknown");
    await expect(page).toHaveTitle("(offline) Triage · Refloat");
    await expect.poll(() => proxy.badGateways).toBeGreaterThan(1);

    await serve(["--demo"], { port: before.port });
    await expect(headline(page)).toHaveText(/^\d+ causes hold up/);
    await expect(indicator(page)).toHaveText("Live");
    await expect(lostBanner(page)).toBeHidden();
    expect(loads).toBe(0);
  } finally {
    proxy.close();
  }
});

test("a connection that goes silent counts as lost", async ({ page, demo }) => {
  const proxy = await startBrowserProxy(demo.port);
  try {
    await open(page, `${proxy.url}/clusters?search=core-2`);
    const state = page.getByRole("cell").first();
    await expect(state).toHaveText("Healthy");

    proxy.silent = true;
    await expect(lostBanner(page)).toBeVisible();
    await expect(indicator(page)).toHaveText("Offline");
    await expect(state).toHaveText("Was healthy");

    proxy.silent = false;
    await expect(state).toHaveText("Healthy");
  } finally {
    proxy.close();
  }
});
