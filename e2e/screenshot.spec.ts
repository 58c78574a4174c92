// `npm run screenshot` runs this. It does what docs/tour.md says, so it fails if the tour is out of date.
import { expect, indicator, open, test } from "./harness/browser-fixtures";

test("the tour", async ({ page }) => {
  const dialog = page.getByRole("dialog");
  const picture = (name, subject = page) => subject.screenshot({ path: `docs/images/${name}.png` });
  const tab = (name) => page.getByRole("banner").getByRole("link", { name, exact: true }).click();
  const rowOf = (cluster) =>
    page
      .getByRole("listitem")
      .filter({ has: page.getByRole("link", { name: cluster, exact: true }) })
      .first();

  async function confirm(verb, name?) {
    await dialog.getByLabel("Reason, for the audit log").fill("The tour");
    for (const box of await dialog.getByRole("checkbox").all()) await box.check();
    const typed = dialog.getByLabel("to confirm");
    if (await typed.count()) await typed.fill(await dialog.locator("label code").innerText());
    if (name) await picture(name, dialog);
    await dialog.getByRole("button", { name: verb, exact: true }).click();
    await expect(dialog.getByRole("button", { name: verb, exact: true })).toHaveCount(0);
    await page.keyboard.press("Escape");
  }

  await open(page, "/");
  await expect(indicator(page)).toHaveText("Live");
  await picture("triage");
  await rowOf("marble").getByText("More Machines are unhealthy than a health check allows").click();
  await rowOf("marble").getByRole("link", { name: "marble", exact: true }).first().click();
  await expect(page.getByRole("heading", { name: "marble" })).toBeVisible();
  await picture("cluster");

  await page.setViewportSize({ width: 1360, height: 1300 });
  await tab("Triage");
  await rowOf("edge-1").getByRole("button", { name: "Clear failure…" }).click();
  await confirm("Clear failure", "clear-failure");
  await expect(rowOf("edge-1")).toHaveCount(0);

  await rowOf("core-1").getByRole("button", { name: "Retry removal…" }).click();
  await confirm("Delete Machine", "retry-removal");

  await page.setViewportSize({ width: 1360, height: 900 });
  await tab("Moves");
  await expect(page.getByRole("button", { name: "Resume…" })).toHaveCount(1);
  await picture("move");
  await page.getByRole("button", { name: "Resume…" }).click();
  await confirm("Resume");

  await tab("Rollouts");
  await expect(rowOf("ledger")).toContainText(/Would stall.*budget/);
  await picture("rollouts");
});
