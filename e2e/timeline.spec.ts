import { join } from "node:path";
import { buildCluster } from "@/lib/demo/cluster";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { minutes } from "@/lib/kube/time";
import { startApiServer, writeKubeconfig, type ApiServer } from "./harness/api-server";
import { expect, open, test } from "./harness/browser-fixtures";

// The first run installs the API server.
test.describe.configure({ timeout: 600_000 });

let server: ApiServer | undefined;
test.afterAll(() => server?.stop());

test("a fresh start has a timeline from the objects' own timestamps", async ({ page }) => {
  await open(page, "/clusters/eu-north/billing/orchard");
  await page.getByRole("link", { name: "Timeline" }).click();
  const timeline = page.getByRole("region", { name: "Timeline" });
  await expect(timeline).toContainText("Opened: A disruption budget blocks a drain");
  await expect(timeline).toContainText("Machine deletion began");
  await expect(timeline).toContainText("Cluster created");
});

test("routine condition changes are hidden until the keyboard or the URL asks for them", async ({
  page,
  serveDump,
}) => {
  const now = Date.now();
  const draft = buildCluster({ now });
  addWorker(draft, "node", minutes(2));
  const { url } = await serveDump("west", draft.objects, now);
  await open(page, `${url}/clusters/west/retail/edge-1?tab=timeline`);
  const timeline = page.getByRole("region", { name: "Timeline" });
  const routine = timeline.getByRole("listitem").filter({ hasText: "NodeHealthy is" });
  await expect(timeline).toContainText("Machine created");
  await expect(routine).toHaveCount(0);

  await timeline.getByRole("link", { name: "Show routine changes" }).press("Enter");
  await expect(routine).toHaveCount(1);
  await expect(page).toHaveURL(/routine=show/);
  await expect(timeline.getByRole("link", { name: "Hide routine changes" })).toBeFocused();

  await open(page, page.url());
  await expect(routine).toHaveCount(1);
  await timeline.getByRole("link", { name: "Hide routine changes" }).click();
  await expect(routine).toHaveCount(0);
});

test("a finding about a move is on the timelines of both twins", async ({ request }) => {
  for (const managementCluster of ["eu-north", "us-east"]) {
    const params = { managementCluster, namespace: "logistics", name: "edge-7", type: "finding" };
    const read = async () => (await request.get("/api/v1/timeline", { params })).text();
    await expect.poll(read).toContain("Opened: A move of edge-7");
  }
});

test("the timeline follows a real API server, and keeps what that forgets across a restart", async ({
  page,
  serve,
}) => {
  const west = (server = await startApiServer("west"));
  const draft = buildCluster({ site: "west", release: "v1.10", now: Date.now() });
  await west.installCrds("v1beta1");
  await west.load(draft.objects);
  const kubeconfig = await writeKubeconfig(join(west.folder, "timeline"), [{ ...west.context(), name: "west" }]);
  const flags = ["--kubeconfig", kubeconfig, "--data-dir", join(west.folder, "refloat")];
  const first = await serve(flags);
  const path = "/clusters/west/retail/edge-1?tab=timeline";
  await open(page, first.url + path);
  const line = (text: string) =>
    page.getByRole("region", { name: "Timeline" }).getByRole("listitem").filter({ hasText: text });

  leaveStaleFailure(draft);
  draft.oldConditions(draft.cluster, ["Quota=False/Exceeded"], { ago: 0, message: "No cores left" });
  await west.patchStatus(draft.cluster, draft.cluster.status!);
  const { machine } = draft.worker();
  const event = await west.create(draft.event(await west.get(machine), "FailedDrain", "The budget allows none"));
  await expect(line("FailedDrain")).toHaveCount(1);
  await west.delete(event);
  await west.patch(machine, { metadata: { finalizers: null } });
  await west.delete(machine);
  const happened = [
    "Opened: The Cluster is marked Failed",
    "Quota is False (Exceeded)",
    "FailedDrain",
    "Machine is gone",
  ];
  for (const text of happened) await expect(line(text)).toHaveCount(1);

  await first.stop();
  draft.oldConditions(draft.cluster, ["Quota"], { ago: 0 });
  await west.patchStatus(draft.cluster, {
    ...draft.cluster.status,
    phase: "Provisioned",
    failureReason: null,
    failureMessage: null,
  });
  await open(page, (await serve(flags)).url + path);
  await expect(line("Closed: The Cluster is marked Failed")).toContainText("while Refloat was not watching");
  for (const text of happened) await expect(line(text)).toHaveCount(1);
});
