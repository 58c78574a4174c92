import { RULE_IDS } from "@/lib/rules";
import { expect, open, test } from "./harness/browser-fixtures";

test("a finding links to its rule, and every rule has an anchor", async ({ page }) => {
  await open(page, "/clusters/eu-west/retail/edge-1");
  await page.getByRole("link", { name: "stale-failure" }).click();
  await expect(page).toHaveURL("/rules#stale-failure");
  await expect(page.getByRole("heading", { name: "stale-failure" })).toBeInViewport();
  // The page renders no tables, so the reference must have none.
  await expect(page.getByRole("article")).not.toContainText("| -");
  const anchors = await page.locator("article h2").evaluateAll((headings) => headings.map(({ id }) => id));
  expect(anchors).toEqual(expect.arrayContaining([...RULE_IDS]));
});
