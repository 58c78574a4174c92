import { buildCluster, NOW } from "@/lib/demo/cluster";
import { crdsFor } from "@/lib/demo/crds";
import { set } from "@/lib/demo/draft";
import { upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { hours, minutes } from "@/lib/kube/time";
import { expect, headline, open, test } from "./harness/browser-fixtures";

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
  const clusters = page.getByRole("list", { name: "Clusters" }).locator("> li");
  await expect(headline(page)).toHaveText("0 of 2 clusters run v1.34.3 on every Node");
  await expect(clusters).toHaveText([/^Stalled.*orchard.*No progress for 3 h/, /^Moving.*cedar.*Next: remove an old/]);
  await expect(clusters.last().getByRole("img").first()).toHaveAccessibleName(
    "Control plane: 1 up to date, 3 outdated",
  );

  await page.getByRole("link", { name: "Needs attention 1" }).click();
  await expect(page).toHaveURL(`${url}/rollouts?state=attention`);
  await page.getByRole("link", { name: "A disruption budget blocks a drain" }).click();
  await expect(clusters).toHaveText([/Groups.*Draining orchard-workers/]);
  await page.getByRole("link", { name: "Open finding" }).click();
  await expect(page).toHaveURL(/\/clusters\/lab\/retail\/orchard#finding-/);
  await expect(page.locator(new URL(page.url()).hash)).toContainText("A disruption budget blocks a drain");

  const listed = await request.get(`${url}/api/v1/rollouts?cluster=retail/cedar`);
  expect(await listed.json()).toMatchObject({ total: 1, rollouts: [{ state: "moving", to: "v1.34.3" }] });
});

test("checks that cannot be made can be accepted, in the URL", async ({ page, serveDump }) => {
  const { url } = await serveDump("lab", [...crdsFor("v1beta2"), ...buildCluster().objects], NOW);
  await open(page, `${url}/rollouts?to=v1.34.3&allowUnchecked=certificates,providers`);
  const row = page.getByRole("list", { name: "Clusters" }).locator("> li");
  await expect(row).toHaveText(/^Not checked/);
  await page.getByRole("link", { name: "Accept that" }).click();
  await expect(row).toHaveText(/^Ready/);
  await expect(
    page.getByText("Accepted without being checked: certificates, providers and capi-support"),
  ).toBeVisible();
  await page.getByRole("link", { name: "Undo" }).click();
  await expect(row).toHaveText(/^Not checked/);
});

test("many large rollouts come in pages that stay small", async ({ page, serveDump }) => {
  const drafts = Array.from({ length: 30 }, (_, index) => buildCluster({ name: `edge-${index}`, workers: 30 }));
  for (const draft of drafts) upgradeWorkers(draft, minutes(1));
  const { url } = await serveDump(
    "lab",
    drafts.flatMap(({ objects }) => objects),
    NOW,
  );
  await open(page, `${url}/rollouts?to=v1.35.0`);
  expect(await page.locator("*").count()).toBeLessThan(2000);
  const pages = page.getByRole("navigation", { name: "Pages" });
  await pages.first().getByRole("link", { name: "Next" }).click();
  await expect(pages).toContainText(["26–30 of 30", "1–10 of 30"]);
});

test("the spread of versions filters the clusters, and a surge reads as one", async ({ page, serveDump }) => {
  const drafts = ["v1.32.5", "v1.33.4", "v1.33.5"].map((version, index) =>
    buildCluster({ name: `c${index}`, version }),
  );
  upgradeWorkers(drafts[0], minutes(1));
  set(drafts[2].worker().machine, { "status.nodeInfo": { kubeletVersion: "v1.31.9" } });
  const { url } = await serveDump(
    "lab",
    drafts.flatMap(({ objects }) => objects),
    NOW,
  );
  await open(page, `${url}/clusters`);
  const versions = page.getByRole("group", { name: "Kubernetes version" }).getByRole("link");
  await expect(versions).toHaveText(["Any version", "v1.33 · 2", "v1.32 · 1", "workers v1.31 · 1"]);
  await versions.nth(2).click();
  await expect(page).toHaveURL(`${url}/clusters?version=v1.32`);
  await expect(page.locator("tbody tr")).toHaveText([/c0.*2 \+ 1 extra workers/]);
  await versions.last().click();
  await expect(page).toHaveURL(`${url}/clusters?workerVersion=v1.31`);
  await expect(page.locator("tbody tr")).toHaveText([/c2.*v1\.33\.5workers v1\.31\.9/]);
});
