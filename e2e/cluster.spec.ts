import { buildCluster, NOW } from "@/lib/demo/cluster";
import { halfRemoveMember } from "@/lib/demo/incidents/control-plane";
import { failInfrastructure } from "@/lib/demo/incidents/failures";
import { minutes } from "@/lib/kube/time";
import { expect, headline, indicator, open, test } from "./harness/browser-fixtures";

const CORE_1 = "/clusters/eu-west/platform/core-1";

test("a finding leads from its evidence to the object's conditions and YAML", async ({ page }) => {
  await open(page, CORE_1);
  const finding = page.getByRole("article");
  await expect(finding).toContainText("The control plane cannot remove a Machine whose Node is already gone");
  await expect(finding).toContainText("2 of 3 members are healthy");
  await expect(finding.getByText(/symptoms? of this cause/)).toBeVisible();

  await finding
    .getByRole("link", { name: /^Machine core-1-cp-/ })
    .first()
    .click();
  await expect(page).toHaveURL(/\?object=.*Machine/);
  await page.reload();
  const condition = page
    .getByRole("list", { name: "Conditions" })
    .getByRole("listitem")
    .filter({ hasText: "AgentHealthy" });
  await expect(condition).toHaveText(/False.*PodFailed: Missing node/);
  await expect(page.getByRole("group", { name: "Trimmed YAML" })).toContainText("clusterName: core-1");
});

test("a blocked drain shows what is inside the cluster, and its plan the Pods that would die", async ({ page }) => {
  await open(page, "/clusters/eu-north/billing/orchard");
  await expect(page.getByRole("article")).toContainText(/Inside orchard.*ledger-db-1.*OOMKilled.*Read .* ago/);
  await page.getByRole("button", { name: /Skip drain/ }).click();
  await expect(page.getByRole("dialog")).toContainText(
    /Pods that would die.*debug-shell\s*No controller will make it again/,
  );
});

test("quiet Machines are one row, which opens for a selection inside it", async ({ page }) => {
  await open(page, CORE_1);
  const workers = page.getByRole("link", { name: /^Machine core-1-workers-/ });
  const group = page.getByRole("button", { name: "6 Machines" });
  await expect(workers).toHaveCount(0);
  await group.press("Enter");
  await expect(workers).toHaveCount(6);

  await workers.first().click();
  await expect(page).toHaveURL(/\?object=/);
  await open(page, page.url());
  await expect(workers).toHaveCount(6);
  await group.click();
  await expect(workers).toHaveCount(0);
});

test("a cluster that is not there says so", async ({ page }) => {
  await open(page, "/clusters/eu-west/platform/gone");
  await expect(page.getByText("Refloat sees no such cluster in eu-west.")).toBeVisible();
});

test("markup in a message stays text", async ({ page, serveDump }) => {
  const markup = `</script><img src=x onerror="throw new Error('ran')"><b>bold</b>`;
  const draft = buildCluster({ release: "v1.10" });
  failInfrastructure(draft, markup);
  draft.event(draft.infrastructure, "FailedCreate", markup, { ago: minutes(5), count: 3 });
  const { url } = await serveDump("lab", draft.objects, NOW);

  await open(page, url);
  await expect(page.getByRole("main")).toContainText(markup);
  await page.getByRole("link", { name: "edge-1", exact: true }).click();
  await page.getByRole("article").getByRole("link", { name: "OpenStackCluster edge-1" }).first().click();
  await expect(page.getByRole("article")).toContainText(markup);
  await expect(page.getByRole("group", { name: "Trimmed YAML" })).toContainText("<b>bold</b>");
  await expect(page.getByRole("region", { name: "Events" })).toContainText(`${markup}3 times, last 5 min ago`);
  await expect(page.locator("img, b")).toHaveCount(0);
});

test("a dump names its clock, and measures by it", async ({ page, serveDump }) => {
  const draft = buildCluster({ controlPlane: "CK8s" });
  halfRemoveMember(draft, minutes(47));
  const { url } = await serveDump("lab", draft.objects, NOW);
  await open(page, `${url}/clusters/lab/retail/edge-1`);
  await expect(page.getByRole("banner")).toContainText(/lab as of 2026-06-01 12:00:00 UTC \(.*--now.*\)/);
  await expect(indicator(page)).toHaveText("Dump");
  await expect(page.getByRole("article")).toContainText("for 47 min");
});

test("durations follow the server's clock, not the browser's", async ({ page }) => {
  await page.clock.install({ time: new Date("2001-01-01") });
  await open(page, "/clusters/eu-west/retail/edge-1");
  await expect(page.getByRole("article")).toContainText("for at most 9 d");
});

test("a management cluster's name may need escaping", async ({ page, serveDump }) => {
  const name = "admin@lab 100% a%2Fb?#é";
  const { url } = await serveDump(name, buildCluster().objects, NOW);
  await open(page, url);
  await page.getByRole("link", { name }).click();
  await page.getByRole("link", { name: /^edge-1/ }).click();
  await expect(page.getByRole("link", { name: "Cluster edge-1", exact: true })).toBeVisible();

  await open(page, page.url());
  await expect(headline(page)).toHaveText("edge-1");
  await page.getByRole("link", { name: "Cluster edge-1", exact: true }).click();
  await expect(page.getByRole("group", { name: "Trimmed YAML" })).toContainText("name: edge-1");
});

test("Back steps through the tabs", async ({ page }) => {
  await open(page, CORE_1);
  const tabs = page.getByRole("navigation", { name: "This cluster" });
  for (const [name, tab] of [
    ["Timeline", "timeline"],
    ["Move readiness", "move"],
    ["Move readiness", "move"],
  ]) {
    await tabs.getByRole("link", { name }).click();
    await expect(page).toHaveURL(`${CORE_1}?tab=${tab}`);
  }
  for (const name of ["Timeline", "Objects"]) {
    await page.goBack();
    await expect(tabs.locator("[aria-current]")).toHaveText(name);
  }
});

test("a click that has yet to reach the URL does not undo Back", async ({ page }) => {
  await page.clock.install();
  await open(page, CORE_1);
  const tabs = page.getByRole("navigation", { name: "This cluster" });
  await tabs.getByRole("link", { name: "Timeline" }).click();
  await expect(page).toHaveURL(`${CORE_1}?tab=timeline`);

  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
  await tabs.getByRole("link", { name: "Move readiness" }).click();
  await page.goBack();
  await page.clock.runFor(1000);
  await expect(page).toHaveURL(CORE_1);
  await expect(tabs.locator("[aria-current]")).toHaveText("Objects");
});

test("neither Back nor a repeated search shows what was true before", async ({ page }) => {
  await open(page, "/clusters/eu-west/platform/core-2");
  await expect(page.getByRole("main")).toContainText("Healthy");
  const search = page.getByRole("combobox", { name: "Find a cluster or finding" });
  const results = page.getByRole("search", { name: "Fleet" });
  for (const [text, answer] of [
    ["no-such-name", "No cluster or finding matches"],
    ["core-2", "Healthy"],
  ]) {
    await search.fill(text);
    await expect(results).toContainText(answer);
  }
  await search.clear();
  await page.getByRole("link", { name: "History" }).click();
  await expect(headline(page)).toHaveText("Incidents");

  // While no answer arrives, anything that the page shows is from before.
  await page.route(/\/api\/(internal\/view|v1\/(stream|incidents))/, () => {});
  await page.goBack();
  await expect(page.getByRole("main")).toHaveText("Loading core-2…");
  await search.fill("no-such-name");
  await expect(results.getByRole("status")).toContainText("Searching…");
  await expect(results.getByRole("option")).toHaveCount(0);
  await page.goForward();
  await expect(page.getByRole("main")).toContainText("Loading the incidents…");
});
