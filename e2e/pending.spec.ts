import { buildCluster, NOW } from "@/lib/demo/cluster";
import { crdsFor } from "@/lib/demo/crds";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { buildProvider } from "@/lib/demo/provider";
import { minutes } from "@/lib/kube/time";
import { expect, headline, open, test } from "./harness/browser-fixtures";

test("a fault that is not yet due is listed quietly, with when it will be", async ({ page, serveDump }) => {
  const draft = buildCluster();
  breakNode(draft, draft.worker(), minutes(4));
  const { url } = await serveDump("lab", [...crdsFor("v1beta2"), ...draft.objects], NOW);
  await open(page, url);
  await expect(headline(page)).toHaveText("Nothing in this dump needs attention yet");
  await expect(page).toHaveTitle("Triage · Refloat");

  const row = page
    .getByRole("region", { name: /^Pending/ })
    .getByRole("listitem")
    .first();
  await expect(row).toHaveText(/Pending.*A Node is not healthy.*4 min.*due in 6 min/);
  await row.getByRole("link", { name: "A Node is not healthy" }).click();
  await expect(row).toContainText("What to do if it lasts");
  await expect(row.getByRole("button")).toHaveText(["Controller log for this cluster"]);

  await row.getByRole("link", { name: "edge-1", exact: true }).click();
  await page.getByText("1 pending: seen, and not yet due").click();
  await expect(page.getByRole("article")).toContainText("due in 6 min");
});

test("the headline tells of a provider that has only just stopped", async ({ page, serveDump }) => {
  const provider = buildProvider("infrastructure-openstack");
  provider.scaleToZero(minutes(1));
  const { url } = await serveDump("lab", [...crdsFor("v1beta2"), ...buildCluster().objects, ...provider.objects], NOW);
  await open(page, url);
  await expect(headline(page)).toHaveText("1 provider is down");
  await expect(page.getByRole("region", { name: /^Pending/ })).toContainText("due in 4 min");
});

test("a duration says when it is only a bound", async ({ page, serveDump }) => {
  const draft = buildCluster();
  draft.remove(draft.find("OpenStackMachineTemplate", "edge-1-workers"));
  const { url } = await serveDump("lab", [...crdsFor("v1beta2"), ...draft.objects], NOW);
  await open(page, url);
  await expect(page.getByRole("region", { name: "Needs attention" })).toContainText("at most 40 d");
});
