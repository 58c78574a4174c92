import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { buildCluster } from "@/lib/demo/cluster";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { startApiServer, writeKubeconfig } from "./harness/api-server";
import { expect, headline, open, test } from "./harness/browser-fixtures";
import { startInbox } from "./harness/inbox";
import { startSso } from "./harness/sso";
import { expectUsable } from "./harness/usable";
import { Visitor } from "./harness/visitor";

// The first run installs the API server.
test.describe.configure({ timeout: 600_000 });

const started = [];
test.afterAll(() => Promise.all(started.map((it) => it.stop())));

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function download(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent("download"), link(page, name).click()]);
  return readFile(await file.path(), "utf8");
}

test("the demo's week can be searched, reported on and handed over", async ({ page }) => {
  await open(page, "/incidents/report");
  await expect(page.getByText("Part of this time was not observed.")).toBeVisible();
  await page.getByRole("region", { name: "Time stuck by team" }).getByRole("link", { name: "media" }).click();
  await page.getByLabel("State").selectOption("closed");
  await page.getByLabel("Rule").selectOption("drain-blocked");
  const rows = page.getByRole("list", { name: "Incidents" }).getByRole("listitem");
  await expect(rows).toHaveText([/glacier.*Taken by/, /cobalt/]);

  expect(await download(page, "Export handover")).toMatch(
    /## Still open\s+None is listed[^#]*## Closed[^#]*media\/glacier/,
  );
  await open(page, "/incidents?labelSelector=team%3Dmedia");
  const handover = await download(page, "Export handover");
  expect(handover).toMatch(/## Still open[^#]*media\/lantern[^#]*## Closed[^#]*media\/glacier/);
  expect(handover).not.toContain("retail/");

  await page.goBack();
  await rows.first().getByRole("link").click();
  await expect(page.getByText("argocd-controller changed MachineDeployment/glacier-workers")).toBeVisible();
  await open(page, "/incidents?offset=500");
  await link(page, "Last page").click();
  await expect(rows.first()).toBeVisible();
  await open(page, "/incidents/no-such-id");
  await expect(headline(page)).toHaveText("There is no such incident");
});

test("a tenant follows an alert to its incident, takes notes across a restart, repairs it and exports it", async ({
  page,
  serve,
}) => {
  const [west, inbox] = await Promise.all([startApiServer("west"), startInbox()]);
  started.push(west, inbox);
  const [own, foreign] = ["retail", "billing"].map((namespace) =>
    buildCluster({ site: "west", release: "v1.10", namespace, now: Date.now() }),
  );
  leaveStaleFailure(foreign);
  await west.installCrds("v1beta1");
  await west.load([...own.objects, ...foreign.objects]);
  const kubeconfig = await writeKubeconfig(join(west.folder, "incidents"), [{ ...west.context(), name: "eu-west" }]);
  const args = ["--kubeconfig", kubeconfig, "--allow-writes"];
  const config = {
    alerts: { resolveAfter: "1s", receivers: [{ type: "webhook", url: inbox.url }] },
    patience: { "stale-failure": "0s" },
  };
  const sso = await startSso({ config, args });
  started.push(sso);
  const alertOn = (namespace) =>
    inbox.received.flatMap(({ body }) => body.alerts ?? []).find(({ finding }) => finding.object.includes(namespace));

  await test.step("a change, and then a fault", async () => {
    const path = await west.pathOf(own.deployment);
    await west.request("PATCH", `${path}?fieldManager=argocd-controller`, { spec: { minReadySeconds: 30 } });
    leaveStaleFailure(own);
    await west.patchStatus(own.cluster, own.cluster.status);
    await expect.poll(() => alertOn("retail"), { timeout: 60_000 }).toBeDefined();
  });

  await test.step("the link leads through sign-in to the incident", async () => {
    await page.goto(alertOn("retail").url);
    await link(page, "Sign in").click();
    await link(page, "oskar").click();
    await expect(headline(page)).toHaveText(/marked Failed by an error that has since cleared/);
    await expect(page.getByRole("region", { name: "At the opening" })).toContainText(
      "argocd-controller changed MachineDeployment/edge-1-workers spec.minReadySeconds",
    );
    await button(page, "Take").click();
    await page.getByLabel("Note").fill("<b>Neutron</b> was down\n# at 03:00");
    await button(page, "Add note").click();
    await expect(page.getByRole("region", { name: "Timeline" })).toContainText("<b>Neutron</b> was down");
    await expectUsable(page);
  });
  const incident = page.url();

  await test.step("it outlasts a restart, and is repaired", async () => {
    await sso.halt();
    await serve(["--config", join(sso.folder, "refloat.yaml"), ...args], { port: sso.port });
    await open(page, incident);
    await expect(page.getByText("Taken by oskar@example.com")).toBeVisible();
    await button(page, "Clear failure…").click();
    await page.getByLabel("Reason, for the audit log").fill("The network is back");
    await button(page, "Clear failure").click();
    await expect(page.getByRole("dialog")).toContainText("The cluster now");
    await page.keyboard.press("Escape");
    await west.patchStatus(own.cluster, { phase: "Provisioned" });
    await expect(page.getByText("Recovered", { exact: true })).toBeVisible({ timeout: 60_000 });
  });

  await test.step("the same link still leads there, and the export has it all", async () => {
    await open(page, alertOn("retail").url);
    expect(page.url()).toBe(incident);
    await expect(page.getByRole("region", { name: "Timeline" })).toContainText("Resolved after", { timeout: 60_000 });
    const markdown = await download(page, "Export Markdown");
    for (const text of ["got 502", "argocd-controller", "took it", "The network is back", "no longer showed the fault"])
      expect(markdown).toContain(text);
    expect(markdown).toMatch(/```text\n *<b>Neutron<\/b> was down\n *# at 03:00\n *```/);
  });

  await test.step("another team's incident is out of reach", async () => {
    const petra = await new Visitor(sso.url).signIn("petra");
    const { incidents } = await petra.json("/api/v1/incidents?namespace=billing");
    await open(page, `${sso.url}/incidents/${incidents[0].id}`);
    await expect(headline(page)).toHaveText("There is no such incident");
    await link(page, "Incidents").last().click();
    await expect(page.getByRole("list", { name: "Incidents" }).getByRole("listitem")).toHaveText([/Recovered.*retail/]);
  });
});
