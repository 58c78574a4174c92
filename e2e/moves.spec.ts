import { join } from "node:path";
import type { Page } from "@playwright/test";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { bootFromImage, interruptMove } from "@/lib/demo/incidents/moves";
import { hours } from "@/lib/kube/time";
import { startApiServer, writeKubeconfig, type ApiServer } from "./harness/api-server";
import { expect, open, test } from "./harness/browser-fixtures";
import { loadCluster, writeImpatientConfig } from "./harness/remedies";

const dialog = (page: Page) => page.getByRole("dialog");
const side = (page: Page, name: string) => page.getByRole("group", { name, exact: true });

async function confirm(page: Page, verb: string) {
  await page.getByLabel("Reason, for the audit log").fill("Ticket 4711");
  for (const box of await dialog(page).getByRole("checkbox").all()) await box.check();
  await dialog(page).getByRole("button", { name: verb, exact: true }).click();
  await expect(dialog(page)).toContainText("Written to");
  await page.keyboard.press("Escape");
}

test.describe("two real API servers", () => {
  let old: ApiServer, young: ApiServer, flags: string[];
  test.beforeAll(async () => {
    // The first run installs the API server.
    test.setTimeout(600_000);
    old = await startApiServer("old");
    young = await startApiServer("young");
    await Promise.all([old, young].map((server) => server.installCrds("v1beta2")));
    const kubeconfig = await writeKubeconfig(join(old.folder, "both"), [old.context(), young.context()]);
    const config = await writeImpatientConfig(old.folder, {}, ["move-interrupted", "move-leaves-behind"]);
    flags = ["--kubeconfig", kubeconfig, "--all-contexts", "--config", config, "--allow-writes"];
  });
  test.afterAll(() => Promise.all([old?.stop(), young?.stop()]));

  test("an interrupted move is refused on the wrong side, and resumes on the right one", async ({ page, serve }) => {
    let copy;
    const source = await loadCluster(old, {}, (draft) => (copy = interruptMove(draft, "deleting", hours(1))));
    await young.load(copy.objects);
    await open(page, `${(await serve(flags)).url}/moves`);
    await expect(page.getByRole("article")).toContainText("Step reached: deleting from the source.");
    await expect(page.getByRole("row").nth(1).getByRole("cell")).toHaveText(["Absent", "Present"]);
    await expect(side(page, "Source")).toContainText("oldDo not resume");
    await expect(side(page, "Target")).toContainText("youngSafe to resume");

    await expect(side(page, "Source").getByRole("button")).toHaveText(["Why not…"]);
    await side(page, "Source").getByRole("button").click();
    await expect(dialog(page)).toContainText("Failed: Only the copy in young is whole");
    await expect(dialog(page).getByRole("button", { name: "Resume", exact: true })).toHaveCount(0);
    await page.keyboard.press("Escape");

    await side(page, "Target").getByRole("button", { name: "Resume…" }).click();
    await confirm(page, "Resume");
    await expect(page.getByText("Refloat sees no running or failed move.")).toBeVisible();
    const paused = await Promise.all(
      [old, young].map(async (server) => (await server.get(source.cluster)).spec.paused),
    );
    expect(paused).toEqual([true, false]);
  });

  test("labelling the Image CRD ends the advisory", async ({ page, serve }) => {
    const { namespace } = (await loadCluster(old, {}, bootFromImage)).options;
    const { url } = await serve(flags);
    const advisories = async () => (await (await fetch(`${url}/api/v1/findings?rule=move-leaves-behind`)).json()).total;
    await open(page, `${url}/moves`);
    await expect(page.getByText("A move would leave something behind")).toBeVisible();
    await page.getByRole("link", { name: `old / ${namespace}`, exact: true }).click();
    await expect(page.getByRole("list", { name: "Left behind" })).toContainText(
      "Image node-image would be left behind",
    );
    expect(await advisories()).toBe(1);

    await page.getByRole("button", { name: "Label for move…" }).click();
    await confirm(page, "Add label");
    await expect(page.getByText("A move would leave something behind")).toHaveCount(0);
    await page.getByRole("combobox", { name: "Target" }).selectOption("young");
    await expect(page.getByRole("list", { name: "Checks" })).toContainText(
      "The target serves every kind that would move",
    );
    await expect(page.getByRole("list", { name: "Left behind" })).toHaveCount(0);
    expect(await advisories()).toBe(0);
    const crd = await old.request(
      "GET",
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/images.openstack.k-orc.cloud",
    );
    expect(crd.metadata.labels).toEqual({ "clusterctl.cluster.x-k8s.io": "" });
  });
});

test("many large moves come in pages that stay small", async ({ page, serveDump }) => {
  const sources = Array.from({ length: 30 }, (_, index) => buildCluster({ namespace: `team-${index}`, workers: 20 }));
  for (const source of sources) interruptMove(source, "deleting", hours(1));
  const { url } = await serveDump(
    "lab",
    sources.flatMap(({ objects }) => objects),
    NOW,
  );
  await open(page, `${url}/moves?source=lab&namespace=team-0`);
  await expect(page.getByRole("navigation", { name: "Pages of moves" })).toContainText("1–5 of 30");
  await expect(page.getByRole("article").first()).toContainText("Only one side is visible.");
  expect(await page.locator("*").count()).toBeLessThan(2000);
});

test("Triage names both sides of a move, and leads to the provider that is down", async ({ page }) => {
  await open(page, "/");
  await expect(page.getByRole("listitem").filter({ hasText: "A move of edge-7" })).toContainText("eu-north → us-east");
  await expect(page.getByRole("link", { name: "providers running" })).toHaveCount(2);
  await page.getByRole("link", { name: "1 provider down" }).click();
  const first = page.getByRole("list", { name: "Providers" }).getByRole("listitem").first();
  await expect(first).toContainText("Downinfrastructure-openstack v0.12.3");
  await first.getByRole("button", { name: "Restore provider…" }).click();
  await expect(dialog(page)).toContainText("+ spec.replicas: 1");
});

test("markup in a log stays text", async ({ page }) => {
  const [at, message] = ["2026-06-01T12:00:00Z", '<img src="x"> **failed**'];
  const line = { level: "error", object: "Cluster/platform/core-1", message, count: 3, firstAt: at, lastAt: at };
  const json = { state: "read", provider: "cluster-api", pod: "capi-0", lines: [line], caveats: [] };
  await page.route("**/api/v1/controller-log?*", (route) => route.fulfill({ json }));
  await open(page, "/clusters/eu-west/platform/core-1");
  await page.getByRole("button", { name: "Controller log for this cluster" }).click();
  await expect(dialog(page).getByRole("listitem")).toContainText(`${message}3 times`);
});
