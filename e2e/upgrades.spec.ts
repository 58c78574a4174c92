import { expect, open, test } from "./harness/browser-fixtures";

test("one row for each cluster, with its start, its end and its groups", async ({ page }) => {
  await open(page, "/upgrades");
  const rows = page.getByRole("region", { name: "To v1.34.3" }).getByRole("listitem");
  const cedar = rows.filter({ hasText: "cedar" }).first();
  await expect(cedar).toContainText(
    /Control plane.*by argocd-controller.*1 of 3 Machines.*Ends in .* in this cluster's last upgrade/,
  );
  await cedar.getByText("1 group").click();
  await expect(cedar.getByRole("img", { name: "Machines: 1 up to date, 3 outdated" })).toBeVisible();
  await expect(rows.filter({ hasText: "orchard" }).first()).toContainText(
    /Stalled.*Blocked: A disruption budget.*No estimate/,
  );

  await page.getByLabel("Label team").selectOption("team=payments");
  await expect(page.getByRole("link", { name: "orchard" })).toHaveCount(0);
  await expect(cedar).toBeVisible();
  await expect(page.getByRole("region", { name: "Clusters by Kubernetes version" })).toContainText(
    /v1\.33 Support\D+2026-06-28\s*2 clusters/,
  );
});

test("readiness names what history knows, and refuses a version that is none", async ({ page }) => {
  await open(page, "/upgrades?tab=readiness&labelSelector=team%3Dmedia");
  const field = page.getByLabel("Upgrade to");
  await field.fill("newest");
  await field.press("Enter");
  await expect(page.getByText("Expected a Kubernetes version")).toBeVisible();
  await field.fill("v1.35.0");
  await field.press("Enter");
  await expect(page.getByRole("list", { name: "What glacier does not pass" })).toContainText(
    /A drain was blocked .*: Pod media\/transcoder-0/,
  );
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
