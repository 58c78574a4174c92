import type { FindingsResult } from "@/lib/api/findings";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { expect, headline, indicator, open, test } from "./harness/browser-fixtures";

const STALE_FAILURE = "The Cluster is marked Failed by an error that has since cleared";

test("counts the causes in the headline and the tab's title", async ({ page, request }) => {
  const { findings } = (await (await request.get("/api/v1/findings")).json()) as FindingsResult;
  const causes = findings.filter(({ severity }) => severity !== "info").length;

  await open(page, "/");
  await expect(headline(page)).toHaveText(new RegExp(`^${causes} causes hold up \\d+ clusters$`));
  await expect(page).toHaveTitle(`(${causes}) Triage · Refloat`);
  await expect(page.getByRole("region", { name: "Needs attention" }).getByRole("listitem")).toHaveCount(causes);
  await expect(indicator(page)).toHaveText("Live");
  await expect(page.getByText("Demo fleet.")).toBeVisible();
});

test("a row unfolds into the whole finding, which a link can share", async ({ page }) => {
  await open(page, "/");
  await page.getByRole("link", { name: STALE_FAILURE }).press("Enter");
  await expect(page).toHaveURL(/finding=/);
  await page.reload();
  const row = page.getByRole("listitem").filter({ hasText: STALE_FAILURE });
  await expect(row).toContainText("expected HTTP 200, but got 502 instead");
  await expect(row).toContainText("Clear the failure, and the phase corrects itself.");

  await row.getByRole("link", { name: "edge-1", exact: true }).click();
  await expect(page).toHaveURL("/clusters/eu-west/retail/edge-1");
  await expect(page).toHaveTitle(/edge-1 · Refloat$/);
});

test("advisories are folded", async ({ page }) => {
  await open(page, "/");
  const advisory = page.getByRole("link", { name: "The Cluster keeps an old failure that no controller reads" });
  await expect(advisory).toBeHidden();
  await page.getByRole("link", { name: /nothing today/ }).click();
  await expect(advisory).toBeVisible();
});

test("a long list starts short, and grows on request", async ({ page, serveDump }) => {
  const objects = Array.from({ length: 45 }, (_, index) => {
    const draft = buildCluster({ name: `edge-${index}`, release: "v1.10" });
    leaveStaleFailure(draft);
    return draft.objects;
  });
  await open(page, (await serveDump("lab", objects.flat(), NOW)).url);
  const rows = page.getByRole("link", { name: STALE_FAILURE });
  await expect(headline(page)).toHaveText("45 causes hold up 45 clusters");
  await expect(rows).toHaveCount(30);
  await page.getByRole("link", { name: "Show more" }).click();
  await expect(rows).toHaveCount(45);
});

test("the keyboard finds a cluster from any page", async ({ page }) => {
  await open(page, "/");
  await page.keyboard.press("/");
  await page.keyboard.type("core-");
  await expect(page.getByRole("option")).toHaveText([/^core-1.*Stuck$/, /^core-2.*Healthy$/]);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(headline(page)).toHaveText("core-2");

  await page.keyboard.press("/");
  await page.keyboard.type("platform/core");
  await expect(page.getByText("Enter lists all 2")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("searchbox", { name: "Search clusters" })).toHaveValue("platform/core");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("findings, clusters and YAML can all be read", async ({ page }) => {
    await page.goto("/");
    await page.getByRole("link", { name: STALE_FAILURE }).click();
    await expect(page.getByText("Clear the failure, and the phase corrects itself.")).toBeVisible();

    await page.getByRole("link", { name: "Clusters", exact: true }).click();
    await page.getByRole("link", { name: /^Stuck/ }).click();
    await page.getByRole("link", { name: /^core-1/ }).click();
    await page.getByRole("link", { name: "Cluster core-1", exact: true }).click();
    await expect(page.getByRole("group", { name: "Trimmed YAML" })).toContainText("kind: Cluster");
  });
});
