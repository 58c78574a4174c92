import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { mayRead, startApiServer, tokenOf, writeKubeconfig } from "@/e2e/harness/api-server";
import { runCli } from "@/e2e/harness/cli";
import { freePorts } from "@/e2e/harness/daemon";
import { loadCluster, writeImpatientConfig } from "@/e2e/harness/remedies";
import { annotate, set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { buildProvider } from "@/lib/demo/provider";
import { minutes } from "@/lib/kube/time";
import { FleetReader } from "@/server/api/fleet-reader";
import { captureFleet } from "@/server/cli/commands/snapshot";
import { withSyncedFleet } from "@/server/cli/open-fleet";
import { writeSnapshot } from "@/server/sources/dump/write-snapshot";

const MARKER = "marker-of-a-secret";
const EKS = "arn:aws:eks:eu-west-1:111122223333:cluster/hub";
const release = "v1.10";

function plantSecrets(draft) {
  const secret = draft.find("Secret", "edge-1-ca");
  set(secret, { "data.key": btoa(MARKER) });
  annotate(secret, "example.com/hash", MARKER);
  annotate(draft.cluster, "kubectl.kubernetes.io/last-applied-configuration", MARKER);
  annotate(draft.cluster, "example.com/original", JSON.stringify({ password: MARKER }));
  set(draft.worker().bootstrap, { "spec.files": [{ path: "/etc/key", content: MARKER }] });
}

let server;
beforeAll(async () => {
  server = await startApiServer("snapshot");
  await server.installCrds("v1beta1");
  const provider = buildProvider("cluster-api", { release, now: Date.now() });
  const manager = provider.objects.find(({ kind }) => kind === "Deployment").spec.template.spec.containers[0];
  Object.assign(manager, { env: [{ name: "TOKEN", value: MARKER }], args: [...manager.args, `--token=${MARKER}`] });
  await loadCluster(server, { release }, plantSecrets);
  await loadCluster(server, { release }, (draft) => leaveStaleFailure(draft));
  await loadCluster(server, { release }, (draft) => blockDrain(draft, draft.worker(), minutes(40)));
  const paused = await loadCluster(server, { release });
  const path = `/apis/${paused.cluster.apiVersion}/namespaces/${paused.cluster.metadata.namespace}/clusters/edge-1`;
  await server.request("PATCH", `${path}?fieldManager=night-shift`, { spec: { paused: true } });
  await server.load(provider.objects.filter(({ kind }) => kind === "Deployment"));
  await server.grant("viewer", [mayRead(["cluster.x-k8s.io", "controlplane.cluster.x-k8s.io"])]);
  await server.grant("tenant", [mayRead(["*"])], "team-2");
});
afterAll(() => server.stop());

const unused = () => join(server.folder, randomUUID());
const resultsOf = (fleet) => ({
  findings: new FleetReader(fleet).get("findings", {}).findings,
  clusters: new FleetReader(fleet).get("clusters", {}).clusters,
  providers: new FleetReader(fleet).get("providers", {}),
  syncStatuses: fleet.caches.map(({ syncStatus }) => syncStatus),
});

/** Both sides come from one reading, because each reading dates what it cannot read by its own first try. */
async function expectSameAsLive(contexts, settings = {}) {
  const kubeconfig = await writeKubeconfig(unused(), contexts);
  const config = await writeImpatientConfig(server.folder, settings);
  const folder = unused();
  const live = await withSyncedFleet({ kubeconfig, allContexts: true, config }, async ({ fleet }) => {
    const results = resultsOf(fleet);
    await writeSnapshot(folder, captureFleet(fleet, Date.now()));
    return results;
  });
  expect(await withSyncedFleet({ snapshot: [folder] }, ({ fleet }) => resultsOf(fleet))).toEqual(live);
  return live;
}

test("the command's snapshot is checked as the live cluster is, and holds no secret", async () => {
  const kubeconfig = await writeKubeconfig(unused(), [{ ...server.context(), name: EKS }]);
  const sources = ["--kubeconfig", kubeconfig, "--config", await writeImpatientConfig(server.folder)];
  const folder = unused();
  expect(await runCli(["snapshot", ...sources, "--to", folder])).toMatchObject({ status: 0, stderr: "" });

  const check = async (...flags) => JSON.parse((await runCli(["check", ...flags, "--output", "json"])).stdout);
  const live = await check(...sources);
  expect(live.findings.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(["drain-blocked", "paused", "stale-failure"]),
  );
  expect(JSON.stringify(live.findings)).toContain("night-shift");
  expect(await check("--snapshot", folder)).toEqual({
    ...live,
    sources: [
      { ...live.sources[0], name: EKS, mode: "dump", clock: { now: expect.any(String), from: "capture time" } },
    ],
  });

  const files = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith(".json"));
  const written = (await Promise.all(files.map((file) => readFile(join(folder, file), "utf8")))).join();
  for (const kept of ["edge-1-ca", "example.com/original", "--leader-elect"]) expect(written).toContain(kept);
  for (const secret of [MARKER, btoa(MARKER), tokenOf("admin")]) expect(written).not.toContain(secret);

  expect(await runCli(["snapshot", ...sources, "--to", folder])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not empty"),
  });
});

test("a forbidden kind stays unreadable, and its clusters unknown", async () => {
  const { findings, clusters } = await expectSameAsLive([server.context("viewer")]);
  expect(findings).toContainEqual(expect.objectContaining({ rule: "unreadable", severity: "warning" }));
  expect(clusters.map(({ state }) => state)).toContain("unknown");
  expect(clusters.map(({ state }) => state)).not.toContain("healthy");
});

test("a limit to some namespaces is kept, with the one that is forbidden", async () => {
  const managementClusters = [{ context: server.name, name: "shared", namespaces: ["team-1", "team-2"] }];
  const { findings, clusters } = await expectSameAsLive([server.context("tenant")], { managementClusters });
  expect(clusters).toMatchObject([{ managementCluster: "shared", namespace: "team-2" }]);
  expect(findings.map(({ rule }) => rule).sort()).toEqual(["stale-failure", "unreadable"]);
});

test("a management cluster that does not answer stays lost beside one that does", async () => {
  const [port] = await freePorts(1);
  const gone = { ...server.context(), name: "gone", cluster: { server: `https://127.0.0.1:${port}` } };
  const { findings, syncStatuses } = await expectSameAsLive([server.context(), gone]);
  expect(syncStatuses.map(({ state }) => state)).toEqual(["connected", "lost"]);
  expect(findings[0]).toMatchObject({ rule: "unreadable", object: "ManagementCluster//gone" });
});
