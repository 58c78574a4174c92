import { buildCluster, NOW } from "@/lib/demo/cluster";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { hours } from "@/lib/kube/time";
import { expect, headline, indicator, open, test } from "./harness/browser-fixtures";

const STALE_FAILURE = "The Cluster is marked Failed by an error that has since cleared";

test("counts the causes in the headline and the tab's title", async ({ page, request }) => {
  const { findings } = await (await request.get("/api/v1/findings")).json();
  const causes = findings.filter(({ severity }) => severity !== "info").length;

  await open(page, "/");
  // Certificates that have yet to expire hold up nothing.
  const blocking = findings.filter(({ severity, nonBlocking }) => severity !== "info" && !nonBlocking);
  const heldUp = new Set(blocking.flatMap((it) => it.clusters.map((cluster) => `${it.managementCluster}/${cluster}`)));
  await expect(headline(page)).toHaveText(`${blocking.length} causes hold up ${heldUp.size} clusters`);
  await expect(page).toHaveTitle(`(${causes}) Triage · Refloat`);
  // Five of them are alike, and share a row.
  await expect(page.getByRole("region", { name: "Needs attention" }).getByRole("listitem")).toHaveCount(causes - 4);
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
  await expect(row).toContainText("Once the failure is cleared, the phase corrects itself.");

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

test("a long list starts short and grows on request, and a link reaches any row", async ({
  page,
  request,
  serveDump,
}) => {
  const objects = Array.from({ length: 45 }, (_, index) => {
    const draft = buildCluster({ name: `edge-${index}`, release: "v1.10" });
    // Each has a Pod of its own, or they would share a row.
    blockDrain(draft, draft.worker(), hours(1), `shop/${"z".repeat(index + 1)}`);
    return draft.objects;
  });
  const { url } = await serveDump("lab", objects.flat(), NOW);
  await open(page, url);
  const rows = page.getByRole("link", { name: "A disruption budget blocks a drain" });
  await expect(headline(page)).toHaveText("45 causes hold up 45 clusters");
  await expect(rows).toHaveCount(30);
  await page.getByRole("link", { name: "Show more" }).click();
  await expect(rows).toHaveCount(45);

  const { findings } = await (await request.get(`${url}/api/v1/findings`)).json();
  const follow = async ({ id, object }) => {
    await open(page, `${url}/?finding=${id}`);
    await expect(page.getByText(object, { exact: true })).toBeInViewport({ ratio: 1 });
  };
  await follow(findings[29]);
  await follow(findings[44]);

  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  await request.post(`${url}/api/v1/silences`, { data: { findingId: findings[0].id, reason: "Known", expiresAt } });
  await follow(findings[0]);
  await expect(page.getByText("Silenced by")).toBeInViewport();
  await page.getByRole("link", { name: "1 silenced finding, still open" }).click();
  await expect(page.getByText("Silenced by")).toBeHidden();
});

test("a link reaches an advisory, and says when its finding is not listed", async ({ page, request }) => {
  const { findings } = await (await request.get("/api/v1/findings?severity=info")).json();
  await open(page, `/?finding=${findings[0].id}`);
  await expect(page.getByText(findings[0].advice)).toBeInViewport({ ratio: 1 });

  const notice = page.getByRole("status").filter({ hasText: "is not listed now" });
  await open(page, `/?finding=${"0".repeat(500)}`);
  await expect(notice).toBeInViewport();
  await notice.getByRole("link", { name: "Dismiss" }).click();
  await expect(notice).toBeHidden();
});

test("a move's leftover is never offered a resume, and a closed finding is not passed off as health", async ({
  page,
  serve,
}) => {
  await open(page, `${(await serve(["--demo"])).url}/clusters/eu-north/logistics/edge-7`);
  const resume = page.getByRole("button", { name: /^Resume.*…/ });
  await expect(resume).toHaveText(["Resume in us-east…"]);
  await resume.click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill("The target is whole");
  for (const box of await dialog.getByRole("checkbox").all()) await box.check();
  await dialog.getByRole("button", { name: "Resume" }).click();
  // No controller acts on the demo, so the goal is never reached.
  await expect(dialog).toContainText(/Under way.*Done: Cluster edge-7 is resumed.*Not yet: /);
  await expect(dialog).toContainText(/The cluster now\s*edge-7\s*(Stuck|Progressing)/);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("article")).toContainText([/^Cleared.*A move of edge-7 stopped/, "Keep it paused"]);
  await expect(resume).toHaveCount(0);
});

test("the keyboard finds a cluster from any page", async ({ page }) => {
  await open(page, "/");
  await page.keyboard.press("/");
  await page.keyboard.type("core-");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText([
    /^core-1.*Stuck$/,
    /^core-2.*Healthy$/,
    /^The control plane cannot remove.*Critical$/,
  ]);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(headline(page)).toHaveText("core-2");

  await page.keyboard.press("/");
  await page.keyboard.type("platform/core");
  await expect(page.getByText("Enter lists all 2")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("searchbox", { name: "Search clusters" })).toHaveValue("platform/core");

  // From within a field, and by a Pod's name, which only a finding's evidence holds.
  await page.getByRole("searchbox", { name: "Search clusters" }).press("ControlOrMeta+k");
  await page.keyboard.insertText("ledger-db-0");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Give the workload another healthy replica")).toBeInViewport({ ratio: 1 });
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("findings, clusters and YAML can all be read", async ({ page }) => {
    await page.goto("/");
    await page.getByRole("link", { name: STALE_FAILURE }).click();
    await expect(page.getByText("Once the failure is cleared, the phase corrects itself.")).toBeVisible();

    await page.getByRole("link", { name: "Clusters", exact: true }).click();
    await page.getByRole("link", { name: /^Stuck/ }).click();
    await page.getByRole("link", { name: /^core-1/ }).click();
    await page.getByRole("link", { name: "Cluster core-1", exact: true }).click();
    await expect(page.getByRole("group", { name: "Trimmed YAML" })).toContainText("kind: Cluster");
  });
});
