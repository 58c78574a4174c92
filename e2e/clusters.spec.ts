import type { Page } from "@playwright/test";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { expect, headline, open, test } from "./harness/browser-fixtures";

const names = (page: Page) => page.locator("tbody a > :first-child");

test("search, filters and sort live in the URL", async ({ page }) => {
  await open(page, "/clusters");
  await page.getByRole("searchbox", { name: "Search clusters" }).pressSequentially("retail edge");
  await page.getByRole("combobox", { name: "Management cluster" }).selectOption("eu-west");
  await page.getByRole("link", { name: /^Stuck/ }).click();
  await expect(names(page)).toHaveText(["edge-1", "edge-4"]);

  const byName = page.getByRole("columnheader", { name: "Cluster", exact: true });
  await byName.getByRole("link").click();
  await expect(byName).toHaveAttribute("aria-sort", "ascending");
  await byName.getByRole("link").click();
  await expect(page).toHaveURL(
    "/clusters?search=retail+edge&managementCluster=eu-west&state=stuck&sort=name&order=desc",
  );
  await expect(names(page)).toHaveText(["edge-4", "edge-1"]);

  await page.reload();
  await expect(names(page)).toHaveText(["edge-4", "edge-1"]);
});

test("a change of filter keeps the last keystroke, while the address bar is behind", async ({ page }) => {
  await open(page, "/clusters");
  await page.getByRole("searchbox", { name: "Search clusters" }).fill("edge");
  await expect(page).toHaveURL("/clusters?search=edge");
  await expect(page.getByRole("link", { name: /^core-1/ })).toBeHidden();
  // Next's router does this on a slow machine, when it finishes rendering the keystroke before the last.
  await page.evaluate(() => history.replaceState(history.state, "", "?search=edg"));

  await page.getByRole("combobox", { name: "Management cluster" }).selectOption("eu-west");
  await expect(page).toHaveURL("/clusters?search=edge&managementCluster=eu-west");
});

test("a filter that matches nothing says so, and can be cleared", async ({ page }) => {
  await open(page, "/clusters?search=no-such-name&state=nonsense");
  await expect(page.getByText("No cluster matches.")).toBeVisible();
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(page).toHaveURL("/clusters");
  await expect(page.getByRole("link", { name: /^core-1/ })).toBeVisible();
});

test("a phone shows why a cluster is stuck, and scrolls to the last one", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await open(page, "/clusters");
  await expect(
    page.getByRole("row", { name: /core-1/ }).getByRole("cell", { name: /cannot remove a Machine/ }),
  ).toBeVisible();
  await page.keyboard.press("End");
  const total = await page.getByRole("table").getAttribute("aria-rowcount");
  await expect(page.locator(`[aria-rowindex="${total}"]`)).toBeInViewport();
});

test("a large fleet scrolls to its end while the page stays small", async ({ page, serveDump }) => {
  const objects = Array.from(
    { length: 1000 },
    (_, index) => buildCluster({ name: `edge-${index + 1}`, members: 1, workers: 0 }).objects,
  );
  const { url } = await serveDump("lab", objects.flat(), NOW);
  await open(page, `${url}/clusters?sort=name`);
  const row = (name: string) => page.getByRole("link", { name: `${name} retail` });
  await expect(row("edge-1")).toBeInViewport();

  await page.evaluate(() => scrollTo(0, document.body.scrollHeight / 2));
  await expect(row("edge-505")).toBeInViewport();
  await row("edge-505").click();
  await expect(headline(page)).toHaveText("edge-505");
  await page.goBack();
  await expect(row("edge-505")).toBeInViewport();
  await page.keyboard.press("End");
  await expect(row("edge-1000")).toBeInViewport();
  expect(await page.locator("*").count()).toBeLessThan(2000);

  // The window is now far past the end of the result.
  await page
    .getByRole("searchbox", { name: "Search clusters" })
    .evaluate((input) => input.focus({ preventScroll: true }));
  await page.keyboard.insertText("edge-777");
  await expect(names(page)).toHaveText(["edge-777"]);
});
