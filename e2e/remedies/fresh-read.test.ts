import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { hours } from "@/lib/kube/time";
import { createLiveSource } from "@/server/sources/live/live-source";
import { loadConnections } from "@/server/sources/live/load-connections";
import { mayRead, startApiServer, writeKubeconfig } from "../harness/api-server";
import { runCli } from "../harness/cli";
import { startFaultProxy } from "../harness/fault-proxy";
import { hang } from "../harness/faults";
import { loadCluster } from "../harness/remedies";

let west, north;
beforeAll(async () => {
  [west, north] = await Promise.all([startApiServer("west"), startApiServer("north")]);
  await Promise.all([west, north].map((server) => server.installCrds("v1beta2")));
  for (const namespace of ["retail", "billing"]) await loadCluster(west, { namespace });
});
afterAll(() => Promise.all([west.stop(), north.stop()]));

async function sourceFor(user, options = {}) {
  const proxy = await startFaultProxy(west);
  const kubeconfig = await writeKubeconfig(join(west.folder, "proxied"), [proxy.context(user)]);
  const [connection] = loadConnections({ kubeconfig, contexts: [], allContexts: false });
  const source = createLiveSource({ name: "west", connection, ...options });
  onTestFinished(() => {
    source.stop();
    return proxy.stop();
  });
  return { source, proxy };
}

const clustersIn = ({ objects }) =>
  objects.filter(({ kind }) => kind === "Cluster").map(({ metadata }) => metadata.namespace);

test("reads one namespace or all, and only the Clusters of a namespace that has none", async () => {
  const { source, proxy } = await sourceFor("admin");
  const empty = await source.readFresh("elsewhere", { onlyIfClusters: true });
  expect(empty).toMatchObject({ objects: [], syncStatus: { kinds: [{ kind: "Cluster", state: "listed" }] } });
  expect(new Set(proxy.requests.filter(({ query }) => query.has("limit")).map(({ resource }) => resource))).toEqual(
    new Set(["clusters"]),
  );
  expect(clustersIn(await source.readFresh("retail", { onlyIfClusters: true }))).toEqual(["retail"]);
  expect(clustersIn(await source.readFresh())).toEqual(["billing", "retail"]);
});

test("uses the CRDs that it is given only while the server's are the same", async () => {
  const { source } = await sourceFor("admin");
  const crdsIn = ({ objects }) => objects.filter(({ kind }) => kind === "CustomResourceDefinition");
  const knownCrds = crdsIn(await source.readFresh("retail"));
  expect(crdsIn(await source.readFresh("retail", { knownCrds }))[0]).toBe(knownCrds[0]);
  expect(crdsIn(await source.readFresh("retail", { knownCrds: knownCrds.slice(1) }))).toEqual(knownCrds);

  await west.patch(knownCrds[0], { metadata: { labels: { changed: "yes" } } });
  const [changed] = crdsIn(await source.readFresh("retail", { knownCrds }));
  expect(changed).toMatchObject({ metadata: { labels: { changed: "yes" } }, spec: knownCrds[0].spec });
});

test("a tenant who may not list CRDs reads its namespace through discovery", async () => {
  await west.grant("tenant", [mayRead(["*"])], "retail");
  const { source } = await sourceFor("tenant", { namespaces: ["retail"] });
  const reading = await source.readFresh("retail");
  expect([clustersIn(reading), reading.syncStatus.state, reading.syncStatus.seesAllCrds]).toEqual([
    ["retail"],
    "connected",
    false,
  ]);
  expect(reading.syncStatus.kinds.filter(({ optional, state }) => !optional && state !== "listed")).toEqual([]);
});

test("a silent server is lost, not empty", async () => {
  const { source, proxy } = await sourceFor("admin", { timing: { namespaceDeadline: 300, probeDeadline: 300 } });
  proxy.inject(hang);
  for (const onlyIfClusters of [true, false]) {
    const { syncStatus } = await source.readFresh("retail", { onlyIfClusters });
    expect(syncStatus).toMatchObject({ state: "lost", problem: { cause: "timeout" } });
  }
});

test("resume is refused while a twin runs elsewhere, or might", async () => {
  await loadCluster(west, { namespace: "moved" }, (draft) => pauseCluster(draft, hours(1)));
  const kubeconfig = await writeKubeconfig(join(west.folder, "both"), [west.context(), north.context()]);
  const plan = (...flags) =>
    runCli(["plan", "resume", "Cluster/moved/edge-1", "--kubeconfig", kubeconfig, "--all-contexts", ...flags]);
  expect(await plan()).toMatchObject({ status: 0, stdout: expect.stringContaining("Allowed. Nothing was written.") });

  await loadCluster(north, { namespace: "moved" });
  expect(await plan()).toMatchObject({ status: 2, stderr: expect.stringContaining("is in west and north") });
  expect(await plan("--on", "west")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("FAIL north has a copy of this cluster that is not paused"),
  });

  await north.kill();
  expect(await plan("--on", "west")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("FAIL north cannot be read, and might hold a copy"),
  });
  expect(await plan("--on", "north")).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot be read") });
});
