// The pages of signing in are checked in sso.spec.ts, which has an identity provider.
import type { Page } from "@playwright/test";
import { expect, open, test } from "./harness/browser-fixtures";
import { expectUsable } from "./harness/usable";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

for (const path of [
  "/",
  "/clusters/eu-north/billing/orchard?tab=timeline",
  "/clusters/eu-west/platform/core-1?tab=move",
  "/clusters/eu-west/platform/no-such-cluster",
  "/clusters/eu-west/platform/core-1?tab=machines",
  "/object?managementCluster=eu-west&key=/Secret/platform/core-1-cloud-config",
  "/maintenance",
  "/clusters/us-east/payments/vault?tab=upgrade",
  "/rollouts",
  "/rollouts?to=v1.35.0&labelSelector=team%3Dbilling&open=eu-north/billing/invoices",
  "/rollouts/finished",
  "/moves?source=eu-west&namespace=platform&target=us-east",
  "/providers",
  "/incidents?range=dates",
  "/incidents/report",
  "/activity",
  "/rules",
  "/whoami",
  "/no-such-page",
]) {
  test(path, async ({ page }) => {
    await open(page, path);
    await expect(page).toHaveTitle(/^\(\d+\) /);
    await expect(page.getByText(/^Loading /)).toHaveCount(0);
    await expectUsable(page);
  });
}

test("/status", async ({ page }) => {
  await page.goto("/status");
  await expectUsable(page);
});

test("Triage, unfolded", async ({ page }) => {
  await open(page, "/?advisories=true");
  await page.getByRole("link", { name: /^A disruption budget blocks a drain/ }).click();
  await expectUsable(page);
});

test("Clusters, under the search's matches", async ({ page }) => {
  await open(page, "/clusters");
  await page.getByRole("combobox", { name: "Find a cluster" }).fill("core-1");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveCount(2);
  await expectUsable(page);
});

test("a refused plan", async ({ page }) => {
  await open(page, "/moves");
  await press(page, "Why not…");
  await expect(page.getByRole("dialog")).toContainText("Refused.");
  await expectUsable(page);
});

test("a cluster's objects, each dialog, and the audit log", async ({ page, serve }) => {
  await open(page, `${(await serve(["--demo"])).url}/clusters/eu-west/platform/core-1`);
  await page.getByRole("article").getByRole("link").first().click();
  await expect(page.getByRole("group", { name: "Trimmed YAML" })).toBeVisible();
  await expectUsable(page);

  const dialog = page.getByRole("dialog");
  for (const [button, text] of [
    ["Controller log for this cluster", "The demo holds no logs."],
    ["Silence…", "This repairs nothing."],
  ]) {
    await press(page, button);
    await expect(dialog).toContainText(text);
    await expectUsable(page);
    await page.keyboard.press("Escape");
  }

  await press(page, "Retry removal…");
  await dialog.getByRole("checkbox").check();
  await dialog.getByLabel("Reason").fill("The member has left");
  await dialog.getByLabel("to confirm").fill(await dialog.locator("label code").innerText());
  await expectUsable(page);
  await press(page, "Delete Machine");
  await expect(dialog).toContainText("The cluster now");
  await expectUsable(page);

  await dialog.getByRole("link", { name: "See it in Activity" }).click();
  await expect(page.getByText("Checked at the time")).toBeVisible();
  await expectUsable(page);
});
