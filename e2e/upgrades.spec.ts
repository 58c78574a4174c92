import { readFile } from "node:fs/promises";
import { expect, headline, open, test } from "./harness/browser-fixtures";
import { runCli } from "./harness/cli";

const rowsOf = (page) => page.getByRole("list", { name: "Clusters" }).locator("> li");

test("a wave is a link, with each cluster's end and groups, and exports what the command prints", async ({
  page,
  demo,
}) => {
  await open(page, "/upgrades");
  await expect(page).toHaveURL("/rollouts");
  await page.getByLabel("Label team").selectOption("team=payments");
  await expect(page).toHaveURL(/labelSelector=team/);
  await expect(page.getByRole("link", { name: "orchard", exact: true })).toHaveCount(0);
  const cedar = rowsOf(page).filter({ hasText: "cedar" });
  await expect(cedar.getByText(/^Ends in /)).toHaveAttribute("title", /in this cluster's last upgrade/);
  await cedar.getByRole("link", { expanded: false }).click();
  await expect(cedar.getByRole("img", { name: "Machines: 1 up to date, 3 outdated" })).toBeVisible();
  await expect(cedar).toContainText("by argocd-controller");

  await page.getByText("Versions and their end of support").click();
  await expect(page.getByRole("region", { name: "Clusters by Kubernetes version" })).toContainText(
    /v1\.33 Support\D+2026-06-28\s*2 clusters/,
  );

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export" }).click();
  const wave = ["--to", "v1.34.3", "--selector", "team=payments", "--output", "csv"];
  const { stdout } = await runCli(["clusters", "--server", demo.url, ...wave]);
  // The estimate moves with the clock.
  const timeless = (csv) => csv.replace(/\d{4}-[\d-]+T[\d:.]+Z/g, "TIME");
  expect(timeless(await readFile(await (await download).path(), "utf8"))).toBe(timeless(stdout));
  expect(stdout).toContain(",payments,cedar,moving,v1.34.3,");
});

test("a version that no cluster has is typed, and its checks name what history knows", async ({ page }) => {
  await open(page, "/upgrades?tab=readiness&labelSelector=team%3Dmedia");
  const field = page.getByLabel("Upgrade to");
  await field.selectOption("Another version…");
  await field.fill("newest");
  await field.press("Enter");
  await expect(page.getByText("Expected a Kubernetes version")).toBeVisible();
  await expect(rowsOf(page)).toHaveCount(0);
  await field.fill("v1.35.0");
  await field.press("Enter");
  await expect(headline(page)).toHaveText(/^0 of \d clusters run v1.35.0 on every Node$/);
  await rowsOf(page).filter({ hasText: "glacier" }).getByRole("link", { name: "See checks" }).click();
  await expect(page.getByRole("list", { name: "What glacier does not pass" })).toContainText(
    /A drain was blocked .*: Pod media\/transcoder-0/,
  );
  await page.getByText("Not visible to Refloat").click();
  await expect(page.getByText("Cloud quota and capacity")).toBeVisible();
});

test("a cluster's own page checks the next minor version", async ({ page }) => {
  await open(page, "/clusters/us-east/payments/vault?tab=upgrade");
  await expect(page.getByLabel("Upgrade to")).toHaveValue("v1.34");
  await expect(page.getByRole("region", { name: "Upgrade readiness" })).toContainText(
    /Warnings.*backup-operator removes the hook/,
  );
});

test("finished upgrades link to their incidents, and are in the report", async ({ page }) => {
  const finished = page.getByRole("list", { name: "Finished upgrades" }).getByRole("listitem");
  await open(page, "/incidents/report");
  await expect(finished).toHaveCount(4);
  await open(page, "/upgrades?tab=finished");
  await expect(finished).toHaveCount(6);
  await expect(finished.first()).toContainText(/glacier.*Took 2 h 14 min.*Slowest: glacier-workers/);
  await finished
    .first()
    .getByRole("link", { name: /^Incident: A disruption budget/ })
    .click();
  await expect(page).toHaveURL(/\/incidents\/[\w-]+$/);
});
