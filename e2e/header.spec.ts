import type { Page } from "@playwright/test";
import { expect, headline, indicator, open, test } from "./harness/browser-fixtures";
import { freePorts } from "./harness/daemon";
import { BINDINGS, serveWithConfig } from "./harness/sso";

const TABS = ["Triage", "Clusters", "Rollouts", "Moves", "Providers", "History"];

const tabs = (page: Page) => page.getByRole("navigation", { name: "Main" });
const views = (page: Page) => page.getByRole("navigation", { name: "Views" });

test("six tabs lead to every view, each at its documented address", async ({ page }) => {
  await open(page, "/");
  await expect(tabs(page).getByRole("link")).toHaveText(TABS);
  await expect(views(page)).toHaveCount(0);
  for (const [tab, view, path] of [
    ["History", "Activity", "/activity"],
    ["History", "Report", "/incidents/report"],
    ["History", "Incidents", "/incidents"],
  ]) {
    await open(page, "/providers");
    await tabs(page).getByRole("link", { name: tab }).click();
    await views(page).getByRole("link", { name: view }).click();
    await expect(page).toHaveURL(path);
    await expect(headline(page)).toHaveText(view);
    await expect(tabs(page).locator("[aria-current]")).toHaveText(tab);
    await expect(views(page).locator("[aria-current]")).toHaveText(view);
  }
  await page.getByRole("link", { name: "Status page" }).click();
  await expect(page).toHaveURL("/status");
});

/** Checks that nothing in the header overlaps or leaves the window, and counts the rows that it takes. */
async function rowsOfHeader(page: Page): Promise<number> {
  const parts = page.getByRole("banner").locator("a, button, input").or(indicator(page));
  const boxes = await parts.evaluateAll((all) =>
    all.map((part) => ({ name: part.textContent, ...part.getBoundingClientRect().toJSON() })),
  );
  // The tabs, the search, the status page, the indicator, the user's name and "Sign out".
  expect(boxes).toHaveLength(TABS.length + 5);
  const { width } = page.viewportSize()!;
  expect(boxes.filter(({ left, right }) => left < 0 || right > width)).toEqual([]);
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  const middles = boxes.map(({ top, height }) => top + height / 2).sort((a, b) => a - b);
  return middles.filter((middle, index) => index === 0 || middle - middles[index - 1] > 10).length;
}

test("with a long name, the header is one row at 1280 px, and fits a phone with large text", async ({ page }) => {
  const [port] = await freePorts(1);
  const auth = { proxy: { trustedPeers: ["127.0.0.1/32"] }, bindings: BINDINGS };
  const refloat = await serveWithConfig({ publicUrl: `http://127.0.0.1:${port}`, auth }, ["--demo"], port);
  try {
    await page.setExtraHTTPHeaders({
      "x-forwarded-email": "maximiliane.featherstonehaugh@platform.example.com",
      "x-forwarded-groups": "staff",
    });
    await page.setViewportSize({ width: 1280, height: 720 });
    await open(page, `${refloat.url}/activity`);
    expect(await rowsOfHeader(page)).toBe(1);

    await page.setViewportSize({ width: 360, height: 720 });
    expect(await rowsOfHeader(page)).toBe(3);

    // As the browser's own setting for text size does, at 200%.
    const browser = await page.context().newCDPSession(page);
    await browser.send("Page.setFontSizes", { fontSizes: { standard: 32 } });
    await expect(page.locator("html")).toHaveCSS("font-size", "32px");
    expect(await rowsOfHeader(page)).toBeLessThanOrEqual(6);
  } finally {
    await refloat.stop();
  }
});
