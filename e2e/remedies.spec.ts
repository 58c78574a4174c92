import type { Page } from "@playwright/test";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { crdsFor } from "@/lib/demo/crds";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { generationOf } from "@/lib/demo/kinds";
import { hours } from "@/lib/kube/time";
import { startApiServer, type ApiServer } from "./harness/api-server";
import { expect, open, test } from "./harness/browser-fixtures";
import { halfRemoveFirstMember, loadCluster, writeImpatientConfig } from "./harness/remedies";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const dialog = (page: Page) => page.getByRole("dialog");
const reason = (page: Page) => page.getByLabel("Reason, for the audit log");

async function fillRemoval(page: Page, name: string) {
  await button(page, "Retry removal…").click();
  await expect(dialog(page)).toContainText("Quorum holds: 2 healthy members remain, and 3 members need 2");
  await reason(page).fill("Member left at 11:13");
  await page.getByLabel("to confirm").fill(name);
  await expect(button(page, "Delete Machine")).toBeDisabled();
  await page.getByRole("checkbox").check();
}

for (const release of ["v1.10", "v1.13"] as const) {
  test.describe(`a real API server with Cluster API ${release}`, () => {
    let server: ApiServer;
    test.beforeAll(async () => {
      // The first run installs the API server.
      test.setTimeout(600_000);
      server = await startApiServer("west");
      await server.installCrds(generationOf(release));
    });
    test.afterAll(() => server.stop());

    async function visit({ page, serve }, breakIt, flags = ["--allow-writes"]) {
      const draft = await loadCluster(server, { release, controlPlane: "CK8s" }, breakIt);
      const config = await writeImpatientConfig(server.folder);
      const { url } = await serve(["--kubeconfig", server.kubeconfig, "--config", config, ...flags]);
      await open(page, `${url}/clusters/west/${draft.options.namespace}/${draft.name}`);
      return draft;
    }
    const deletionOf = async (machine) => (await server.get(machine)).metadata.deletionTimestamp;

    test("clears a failure", async ({ page, serve }) => {
      const { cluster } = await visit({ page, serve }, leaveStaleFailure);
      if (release === "v1.13") await page.getByText("1 advisory that blocks").click();
      await button(page, "Clear failure…").click();
      await expect(dialog(page)).toContainText("The API server accepted a dry run");
      await expect(dialog(page)).toContainText('failureReason: "UpdateError"');
      await reason(page).fill("The network is back");
      await button(page, "Clear failure").click();
      await expect(dialog(page)).toContainText("Written to west.");
      // No controller runs here, so the test moves the phase on.
      await server.patchStatus(cluster, { phase: "Provisioned" });
      await expect(dialog(page)).toContainText(/Resolved after \d+ s/);
      await expect(button(page, "Clear failure…")).toHaveCount(0);
      const { status } = await server.get(cluster);
      expect(JSON.stringify(status)).not.toMatch(/failure(Reason|Message)/);
      expect(status.conditions).toEqual(cluster.status.conditions);
    });

    test("retries a removal, on a click and never on Enter", async ({ page, serve }) => {
      const draft = await visit({ page, serve }, halfRemoveFirstMember);
      await fillRemoval(page, draft.member().machine.metadata.name);
      let sent = 0;
      page.on("request", (request) => (sent += Number(request.method() === "POST")));
      for (const field of [reason(page), page.getByLabel("to confirm"), page.getByRole("checkbox")])
        await field.press("Enter");
      await button(page, "Delete Machine").dblclick();
      await expect(dialog(page)).toContainText("Written to west.");
      expect(sent).toBe(1);
      const deletions = await Promise.all(draft.members.map(({ machine }) => deletionOf(machine)));
      expect(deletions).toEqual([expect.any(String), undefined, undefined]);
    });

    test("refuses the removal when quorum breaks between plan and confirm", async ({ page, serve }) => {
      const draft = await visit({ page, serve }, halfRemoveFirstMember);
      const { machine } = draft.member();
      await fillRemoval(page, machine.metadata.name);
      breakNode(draft, draft.member(1), 0);
      await server.patchStatus(draft.member(1).machine, draft.member(1).machine.status);
      await button(page, "Delete Machine").click();
      await expect(dialog(page).getByRole("alert")).toContainText("Quorum would be lost: 1 healthy member remains");

      await button(page, "Check again").click();
      const checks = page.getByRole("list", { name: "Checked just now" }).getByRole("listitem");
      await expect(checks.first()).toContainText("Failed:");
      await expect(button(page, "Delete Machine")).toHaveCount(0);
      expect(await deletionOf(machine)).toBeUndefined();
    });

    test("with writes off, shows the commands and no button", async ({ page, serve }) => {
      await visit({ page, serve }, undefined, []);
      await button(page, "Pause…").click();
      await expect(dialog(page)).toContainText("Writes to west are off.");
      await expect(dialog(page)).toContainText(/kubectl patch clusters\S+ --kubeconfig=\S+ --context=west/);
      await expect(button(page, "Pause")).toHaveCount(0);

      const { pathname } = new URL(page.url());
      await page.goBack();
      await expect(dialog(page)).toHaveCount(0);
      expect(new URL(page.url()).pathname).toBe(pathname);
    });
  });
}

test("one button serves many Machines, and Activity shows the action by itself", async ({
  page,
  context,
  serveDump,
}) => {
  const draft = buildCluster();
  for (const worker of draft.workers) blockDrain(draft, worker, hours(1));
  const { name } = draft.worker(1).machine.metadata;
  const { url } = await serveDump("west", [...crdsFor("v1beta2"), ...draft.objects], NOW);
  const activity = await context.newPage();
  await open(activity, `${url}/activity`);
  await expect(activity.getByText("No remedy has been run yet.")).toBeVisible();

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, url);
  await button(page, "Skip drain (2)…").click();
  await button(page, `Machine ${name}`).click();
  await expect(dialog(page)).toContainText("This changes only the copy in memory.");
  await button(page, "Copy as kubectl").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`cluster.x-k8s.io/${name} `);
  await reason(page).fill("The budget's owner agreed");
  await page.getByLabel("to confirm").fill(name);
  await button(page, "Skip drain").click();
  await expect(dialog(page)).toContainText("Changed the copy of west in memory.");

  await activity.getByRole("link", { name: `Skip drain: Machine ${name}` }).click();
  await expect(activity.getByRole("list", { name: "Checked at the time" })).toContainText("It is draining its Node");
  await activity.getByLabel("Result").selectOption("Refused");
  await expect(activity).toHaveURL(/result=refused/);
  await expect(activity.getByText("No record matches.")).toBeVisible();
  await expect(activity.getByRole("link", { name: "Export" })).toHaveAttribute("href", /export\?result=refused$/);
});

test("an expired plan is checked again, and a lost connection disables the button", async ({ page, serve }) => {
  const demo = await serve(["--demo"]);
  await open(page, `${demo.url}/clusters/eu-west/platform/core-1`);
  await page.route(
    "**/api/v1/plans",
    async (route) =>
      route.fulfill({ json: { ...(await (await route.fetch()).json()), expiresAt: "2020-01-01T00:00:00Z" } }),
    { times: 1 },
  );
  await button(page, "Pause…").click();
  await reason(page).fill("Maintenance");
  await expect(dialog(page)).toContainText("This plan has expired.");
  await expect(button(page, "Pause")).toBeDisabled();
  await button(page, "Check again").click();
  await expect(button(page, "Pause")).toBeEnabled();
  await page.keyboard.press("Escape");
  await expect(button(page, "Pause…")).toBeFocused();

  await button(page, "Pause…").click();
  await reason(page).fill("Maintenance");
  await demo.stop();
  await expect(dialog(page)).toContainText("This page has lost its connection.");
  await expect(button(page, "Pause")).toBeDisabled();
});
