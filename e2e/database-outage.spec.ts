import AxeBuilder from "@axe-core/playwright";
import { expect, indicator, test } from "./harness/browser-fixtures";
import { startPostgres } from "./harness/postgres";
import { startSso } from "./harness/sso";

test("while the database is down, the console stays live, and says why remedies and sign-ins are refused", async ({
  page,
  browser,
}) => {
  test.setTimeout(300_000);
  const postgres = await startPostgres();
  const sso = await startSso({ config: { databaseUrl: await postgres.createDatabase() } });
  const banner = page.getByRole("banner").getByText("Refloat’s database is unavailable.");
  try {
    await page.goto(sso.url);
    for (const name of ["Sign in", "petra"]) await page.getByRole("link", { name, exact: true }).click();
    await expect(indicator(page)).toContainText("Live");

    await postgres.crash();
    await expect(banner).toBeVisible();
    await page.goto(`${sso.url}/clusters/eu-west/retail/edge-1`);
    await page.getByRole("button", { name: "Pause…" }).click();
    await expect(page.getByRole("dialog")).toContainText(
      "The database is unavailable, so nothing could be locked or recorded",
    );
    await expect(page.getByRole("dialog")).toContainText("Every other check passes");
    await expect(page.getByRole("button", { name: "Pause", exact: true })).toHaveCount(0);
    await page.keyboard.press("Escape");
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await page.goto(`${sso.url}/activity`);
    await expect(page.getByRole("main")).toContainText("database is unavailable");

    const stranger = await browser.newPage();
    await stranger.context().addCookies([{ name: "refloat-session", value: "unseen", url: sso.url }]);
    await stranger.goto(sso.url);
    await expect(stranger.getByRole("main")).toContainText("Nobody can sign in until it is back");
    expect((await stranger.request.get(`${sso.url}/api/v1/findings`)).status()).toBe(503);
    await stranger.close();

    await postgres.start();
    await expect(banner).toBeHidden();
  } finally {
    await sso.stop();
    await postgres.stop();
  }
});
