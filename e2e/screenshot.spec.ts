// `npm run screenshot` runs this. `npm test` does not.
import { expect, indicator, open, test } from "./harness/browser-fixtures";

test("docs/triage.png", async ({ page }) => {
  await page.setViewportSize({ width: 1360, height: 1068 });
  await open(page, "/");
  await expect(indicator(page)).toHaveText("Live");
  await page.screenshot({ path: "docs/triage.png" });
});
