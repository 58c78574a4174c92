import { join } from "node:path";
import { buildCluster } from "@/lib/demo/cluster";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { generationOf, type Release } from "@/lib/demo/kinds";
import { startApiServer, writeKubeconfig, type ApiServer } from "./harness/api-server";
import { expect, headline, indicator, open, test } from "./harness/browser-fixtures";

// The first run installs the API server.
test.describe.configure({ timeout: 600_000 });

/** A management cluster is named after its context, and this is how EKS names one. */
const NORTH = "arn:aws:eks:eu-north-1:123456789012:cluster/north";

const servers: ApiServer[] = [];
test.afterAll(() => Promise.all(servers.map((server) => server.stop())));

async function startManagementCluster(site: string, release: Release, names: string[]) {
  const server = await startApiServer(site);
  servers.push(server);
  await server.installCrds(generationOf(release));
  await server.load(names.flatMap((name) => buildCluster({ site, release, name, now: Date.now() }).objects));
  return server;
}

test("two real API servers: a failure appears, an outage stays local, and a restart heals", async ({
  page,
  context,
  serve,
}) => {
  const west = await startManagementCluster("west", "v1.10", ["edge-1", "edge-2"]);
  const north = await startManagementCluster("north", "v1.13", ["fjord-1", "fjord-2"]);
  const kubeconfig = await writeKubeconfig(join(west.folder, "both"), [
    west.context(),
    { ...north.context(), name: NORTH },
  ]);
  const { url } = await serve(["--kubeconfig", kubeconfig, "--all-contexts"]);

  const list = await context.newPage();
  await open(page, url);
  await open(list, `${url}/clusters?sort=name`);
  const expectStates = (...states: string[]) =>
    expect(list.locator("tbody td:first-child")).toHaveText(states, { timeout: 120_000 });
  const finding = page.getByRole("listitem").filter({ hasText: "marked Failed by an error that has since cleared" });
  let loads = 0;
  for (const tab of [page, list]) tab.on("load", () => loads++);

  await expect(headline(page)).toHaveText("Nothing needs attention");
  await expectStates("Healthy", "Healthy", "Healthy", "Healthy");

  await test.step("a stale failure appears", async () => {
    const broken = buildCluster({ site: "west", release: "v1.10", name: "edge-1", now: Date.now() });
    leaveStaleFailure(broken);
    await west.patchStatus(broken.cluster, broken.cluster.status!);
    await expect(finding).toContainText("west / retail");
    await expect(headline(page)).toHaveText("1 cause holds up 1 cluster");
    await expect(page).toHaveTitle("(1) Triage · Refloat");
    await expectStates("Stuck", "Healthy", "Healthy", "Healthy");
  });

  await test.step("killing one server turns only its clusters unknown", async () => {
    await north.kill();
    await expectStates("Stuck", "Healthy", "Unknown", "Unknown");
    await expect(list.getByText(`Clusters may be missing. ${NORTH} cannot be read`)).toBeVisible();
    await expect(page.getByRole("list", { name: "Management clusters" })).toContainText("unreachable");
    await expect(indicator(page)).toHaveText("Partly live");
  });

  await test.step("restarting it heals them", async () => {
    await north.restart();
    await expectStates("Stuck", "Healthy", "Healthy", "Healthy");
    await expect(headline(page)).toHaveText("1 cause holds up 1 cluster");
    await expect(indicator(page)).toHaveText("Live");
  });

  await test.step("a fault that cannot be read is not resolved", async () => {
    await west.kill();
    await expectStates("Unknown", "Unknown", "Healthy", "Healthy");
    await expect(finding.getByText("Stale", { exact: true })).toBeVisible();
  });

  expect(loads).toBe(0);

  await test.step("a cluster's page can be reached under such a name", async () => {
    await list.getByRole("link", { name: /^fjord-1/ }).click();
    const root = list.getByRole("link", { name: "Cluster fjord-1", exact: true });
    await expect(root).toBeVisible();
    await list.reload();
    await expect(root).toBeVisible();
  });
});
