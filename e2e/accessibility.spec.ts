import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, open, test } from "./harness/browser-fixtures";

const SCREENS = {
  light: { colorScheme: "light" },
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 360, height: 740 } },
} as const;

async function expectUsable(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

for (const [name, screen] of Object.entries(SCREENS)) {
  test.describe(name, () => {
    test.use(screen);

    test("every page passes axe and fits the screen", async ({ page }) => {
      await open(page, "/?advisories=true");
      await page.getByRole("link", { name: "A disruption budget blocks a drain", exact: true }).click();
      await expectUsable(page);

      await open(page, "/clusters");
      await page.getByRole("combobox", { name: "Find a cluster" }).fill("core-1");
      await expect(page.getByRole("option", { name: /core-1/ })).toBeVisible();
      await expectUsable(page);

      await open(page, "/clusters/eu-north/billing/orchard");
      await page.getByRole("article").getByRole("link").first().click();
      await expect(page.getByRole("group", { name: "Trimmed YAML" })).toBeVisible();
      await expectUsable(page);

      await open(page, "/clusters/eu-west/platform/core-1?tab=move");
      await expectUsable(page);
      await page.getByRole("button", { name: "Controller log for this cluster" }).click();
      await expect(page.getByRole("dialog")).toContainText("The demo holds no logs.");
      await expectUsable(page);

      for (const path of ["/moves?source=eu-west&namespace=platform&target=us-east", "/providers"]) {
        await open(page, path);
        await expectUsable(page);
      }

      for (const path of ["/rollouts", "/rules", "/clusters/eu-north/billing/orchard?tab=timeline", "/no-such-page"]) {
        await open(page, path);
        await expectUsable(page);
      }
    });
  });
}
