import { buildCluster, NOW } from "@/lib/demo/cluster";
import { upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { hours, minutes } from "@/lib/kube/time";
import { expect, open, test } from "./harness/browser-fixtures";

test("a stalled rollout leads to its finding, and a moving one shows its step", async ({
  page,
  request,
  serveDump,
}) => {
  const [orchard, cedar] = [buildCluster({ name: "orchard" }), buildCluster({ name: "cedar" })];
  upgradeWorkers(orchard, hours(3));
  blockDrain(orchard, orchard.worker(), hours(3));
  upgradeControlPlane(cedar, minutes(2));
  const { url } = await serveDump("lab", [...orchard.objects, ...cedar.objects], NOW);
  const rows = page.getByRole("region", { name: "Rollouts" }).getByRole("list").first().getByRole("listitem");

  await open(page, url);
  await expect(rows).toHaveText([/^Stalled.*orchard.*no progress for 3 h$/, /^Moving.*cedar.*last step 2 min ago$/]);
  await page.getByRole("link", { name: "2 rolling out" }).click();
  await expect(rows.last()).toContainText("Control plane v1.33.4 → v1.34.3 · 1 of 3");
  await expect(rows.last().getByRole("img")).toHaveAccessibleName("Machines: 1 up to date, 3 outdated");

  await page.getByRole("link", { name: "Stalled 1" }).click();
  await expect(page).toHaveURL(`${url}/rollouts?state=stalled`);
  await expect(rows).toHaveText([/Draining orchard-workers/]);
  await page.getByRole("link", { name: "Blocked: A disruption budget blocks a drain" }).click();
  await expect(page).toHaveURL(/\/clusters\/lab\/retail\/orchard#finding-/);
  await expect(page.locator(new URL(page.url()).hash)).toContainText("A disruption budget blocks a drain");

  const listed = await request.get(`${url}/api/v1/rollouts?cluster=retail/cedar`);
  expect(await listed.json()).toMatchObject({ total: 1, rollouts: [{ state: "moving", to: "v1.34.3" }] });
});

test("many large rollouts come in pages that stay small", async ({ page, serveDump }) => {
  const drafts = Array.from({ length: 30 }, (_, index) => buildCluster({ name: `edge-${index}`, workers: 30 }));
  for (const draft of drafts) upgradeWorkers(draft, minutes(1));
  const { url } = await serveDump(
    "lab",
    drafts.flatMap(({ objects }) => objects),
    NOW,
  );
  await open(page, `${url}/rollouts`);
  expect(await page.locator("*").count()).toBeLessThan(2000);
  await page.getByRole("link", { name: "Next" }).click();
  await expect(page.getByRole("navigation", { name: "Pages" })).toContainText("26–30 of 30");
});

test("the spread of versions filters the clusters, and a surge reads as one", async ({ page, serveDump }) => {
  const drafts = ["v1.32.5", "v1.33.4", "v1.33.5"].map((version, index) =>
    buildCluster({ name: `c${index}`, version }),
  );
  upgradeWorkers(drafts[0], minutes(1));
  const { url } = await serveDump(
    "lab",
    drafts.flatMap(({ objects }) => objects),
    NOW,
  );
  await open(page, `${url}/clusters`);
  const versions = page.getByRole("group", { name: "Kubernetes version" }).getByRole("link");
  await expect(versions).toHaveText(["Any version", "v1.33 · 2", "v1.32 · 1"]);
  await versions.last().click();
  await expect(page).toHaveURL(`${url}/clusters?version=v1.32`);
  await expect(page.locator("tbody tr")).toHaveText([/c0.*2 \+ 1 extra workers/]);
});
