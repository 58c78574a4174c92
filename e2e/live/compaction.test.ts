// A server's cache stays at the version of a kind's last change. Once etcd has compacted that version away, the
// cache still serves a first page, but its `continue` token is already expired.
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { hasStatus } from "@/e2e/harness/admin-client";
import { mayRead, startApiServer, writeKubeconfig, type ApiServer } from "@/e2e/harness/api-server";
import { runCli } from "@/e2e/harness/cli";
import { startFaultProxy, type FaultProxy, type Matcher } from "@/e2e/harness/fault-proxy";
import { listOf, refuse } from "@/e2e/harness/faults";
import { eventually, observe } from "@/e2e/harness/observed-source";
import { loadCluster } from "@/e2e/harness/remedies";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const isCrdList = listOf("customresourcedefinitions");
const isNextPage: Matcher = (request) => isCrdList(request) && request.query.has("continue");
const expired = refuse(410, "The provided continue parameter is too old");

const fillerCrd = (index: number) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `fillers.group-${index}.example.com` },
  spec: {
    group: `group-${index}.example.com`,
    scope: "Cluster",
    names: { kind: "Filler", plural: "fillers" },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }],
  },
});

let server: ApiServer;

async function isSecondPageExpired(): Promise<boolean> {
  const first = await server.request("GET", `${CRDS}?limit=1&resourceVersion=1&resourceVersionMatch=NotOlderThan`);
  const second = server.request("GET", `${CRDS}?limit=1&continue=${first.metadata.continue}`);
  return second.then(
    () => false,
    (error) => hasStatus(error, 410),
  );
}

beforeAll(async () => {
  server = await startApiServer("quiet");
  await server.restart({ "etcd-compaction-interval": "1s" });
  await server.installCrds("v1beta2");
  await server.load(Array.from({ length: 26 }, (_, index) => fillerCrd(index)));
  await loadCluster(server, {});
  // Writes to another kind move etcd on, and leave the cache of CRDs behind.
  await eventually(async () => {
    await server.create({ apiVersion: "v1", kind: "ConfigMap", metadata: { generateName: "a", namespace: "default" } });
    expect(await isSecondPageExpired()).toBe(true);
  });
});
afterAll(() => server.stop());

async function startProxy(): Promise<FaultProxy> {
  const proxy = await startFaultProxy(server);
  onTestFinished(() => proxy.stop());
  return proxy;
}

/** How each list of CRDs began. */
const firstPages = ({ requests }: FaultProxy) =>
  requests.filter((request) => isCrdList(request) && !isNextPage(request)).map(({ query }) => query.toString());

const FROM_CACHE = "limit=25&resourceVersion=1&resourceVersionMatch=NotOlderThan";

test("a kind that has not changed since the last compaction is listed again without a resourceVersion", async () => {
  const proxy = await startProxy();
  const seen = await (await observe(server, proxy.context())).until({ state: "connected" });
  expect(seen.kind("CustomResourceDefinition")).toMatchObject({ state: "listed" });
  expect(firstPages(proxy).slice(0, 2)).toEqual([FROM_CACHE, "limit=25"]);
  await seen.untilInSyncWith(server);
});

test("a list whose pages always expire is read in one piece, by a reflector and by a fresh read", async () => {
  const proxy = await startProxy();
  proxy.inject(expired, isNextPage);
  const seen = await (await observe(server, proxy.context())).until({ state: "connected" });
  expect(firstPages(proxy)).toEqual([FROM_CACHE, "limit=25", ""]);

  const { objects, syncStatus } = await seen.source.readFresh();
  expect(syncStatus.seesAllCrds).toBe(true);
  const crds = objects.filter(({ kind }) => kind === "CustomResourceDefinition");
  expect(crds.map(({ metadata }) => `/${metadata.name}`).sort()).toEqual(seen.names("CustomResourceDefinition"));
  expect(firstPages(proxy).slice(3)).toEqual(["limit=25", ""]);
});

test("an expired version is not asked for again after the list that replaced it has failed", async () => {
  const proxy = await startProxy();
  proxy.inject(refuse(500, "etcdserver: leader changed"), ({ query }) => query.toString() === "limit=25", 1);
  await (await observe(server, proxy.context())).untilKind("CustomResourceDefinition", { state: "listed" });
  expect(firstPages(proxy).slice(0, 3)).toEqual([FROM_CACHE, "limit=25", "limit=25"]);
});

test("check says in JSON what it did not check, and why", async () => {
  const sourcesFor = async (user) => {
    const kubeconfig = await writeKubeconfig(join(server.folder, user), [server.context(user)]);
    return JSON.parse((await runCli(["check", "--kubeconfig", kubeconfig, "--output", "json"])).stdout).sources;
  };
  expect(await sourcesFor("admin")).toEqual([
    {
      name: "quiet",
      mode: "live",
      syncStatus: "connected",
      notChecked: [],
      skippedFiles: [],
      customRules: [],
      clusters: 1,
    },
  ]);

  await server.grant("viewer", [mayRead(["cluster.x-k8s.io"])]);
  expect(await sourcesFor("viewer")).toMatchObject([
    {
      syncStatus: "partial",
      problem: expect.stringContaining("cannot be read"),
      notChecked: expect.arrayContaining(["Secret is not checked: Refloat may not list and watch secrets"]),
    },
  ]);
});
