// A management cluster and its workload cluster, with Kubernetes' own disruption controller.
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:https";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { load } from "js-yaml";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { hours } from "@/lib/kube/time";
import { budget, nodeNameOf, nodesOf, pod } from "@/lib/testing/workload";
import { FleetReader } from "@/server/api/fleet-reader";
import { Scope } from "@/server/auth/scope/scope";
import { Fleet } from "@/server/fleet/fleet";
import { createLiveSource } from "@/server/sources/live/live-source";
import { loadConnections } from "@/server/sources/live/load-connections";
import { LIMITS, readWorkload } from "@/server/sources/workload/read-workload";
import { startApiServer, tokenOf, writeKubeconfig } from "./harness/api-server";
import { findControllerManager } from "./harness/binaries";
import { runCli } from "./harness/cli";
import { startDaemon } from "./harness/daemon";
import { startFaultProxy } from "./harness/fault-proxy";
import { loadCluster, writeImpatientConfig } from "./harness/remedies";
import { retry } from "./harness/retry";

const UNREADY = { "status.conditions": [{ type: "Ready", status: "False" }] };

/** By app: its budgets, and its Pods. */
const APPS = {
  single: [[{ minAvailable: 1 }], [{}]],
  roomy: [[{ minAvailable: 1 }], [{}, {}]],
  short: [[{ minAvailable: 2 }], [{}, UNREADY, UNREADY]],
  met: [[{ minAvailable: 1 }], [{}, UNREADY]],
  lenient: [[{ minAvailable: 2, unhealthyPodEvictionPolicy: "AlwaysAllow" }], [{}, UNREADY]],
  twice: [[{ minAvailable: 0 }, { minAvailable: 0 }], [{}]],
  over: [[{ minAvailable: 3 }], [{ "status.phase": "Pending" }, { "status.phase": "Succeeded" }]],
  // Without a controller that has a scale, no percentage can be worked out.
  unscaled: [[{ maxUnavailable: "50%" }], [{}, {}]],
  unselected: [[{ minAvailable: 1, selector: undefined }], [{}]],
  free: [[], [{}]],
};

let management, workload, proxy, controllers, draft, pods;

const inlineContext = (url, user = {}) => ({
  name: "edge",
  cluster: { server: url, "certificate-authority-data": readFileSync(workload.authority.cert, "base64") },
  user: { token: tokenOf("admin"), ...user },
});

/** Loads a cluster whose endpoint and Secret lead to `url`. */
async function addCluster(url, user, breakIt) {
  const { hostname: host, port } = new URL(url);
  const added = await loadCluster(management, { members: 1 }, (it) => {
    set(it.cluster, { "spec.controlPlaneEndpoint": { host, port: Number(port) } });
    breakIt?.(it);
  });
  const value = readFileSync(
    await writeKubeconfig(join(workload.folder, "secret"), [inlineContext(url, user)]),
    "base64",
  );
  await management.patch(added.find("Secret", `${added.name}-kubeconfig`), { data: { value } });
  return added;
}

beforeAll(async () => {
  [management, workload] = await Promise.all([startApiServer("west"), startApiServer("edge")]);
  const flags = [
    `--kubeconfig=${workload.kubeconfig}`,
    "--controllers=disruption",
    "--leader-elect=false",
    "--secure-port=0",
  ];
  controllers = startDaemon(await findControllerManager(), flags, join(workload.folder, "controllers.log"));
  await management.installCrds("v1beta2");
  proxy = await startFaultProxy(workload);
  draft = await addCluster(proxy.url, {}, (it) => blockDrain(it, it.worker(), hours(1)));

  const node = nodeNameOf(draft.worker());
  pods = Object.entries(APPS).flatMap(([app, [, own]]) =>
    own.map((changes, index) => pod(`${app}-${index}`, node, changes)),
  );
  await workload.load([...nodesOf(draft), ...pods]);
  const budgets = Object.entries(APPS).flatMap(([app, [specs]]) =>
    specs.map((spec, index) =>
      budget(`${app}-${index}`, { spec: { selector: { matchLabels: { app } }, ...spec }, status: undefined }),
    ),
  );
  await workload.load(budgets);
  await retry(async () => {
    controllers.assertRunning();
    for (const { status } of await workload.list("policy/v1", "PodDisruptionBudget"))
      expect(status.conditions).toBeDefined();
  });
});
afterAll(() => Promise.all([controllers?.kill(), proxy?.stop(), management.stop(), workload.stop()]));

async function json(...args) {
  const { stdout, stderr, status } = await runCli([...args, "--kubeconfig", management.kubeconfig, "--output", "json"]);
  expect(stdout + stderr).not.toMatch(/hunter2|admin-token/);
  return { exitStatus: status, ...JSON.parse(stdout || stderr) };
}

async function readiness({ placement }, ...flags) {
  const result = await json("check-upgrade", "--to", "v1.34.3", "--namespace", placement.namespace, ...flags);
  return { ...result, ...Object.fromEntries(result.clusters[0].checks.map((check) => [check.id, check])) };
}

test("with it off, nothing connects, and the checks are among what Refloat cannot see", async () => {
  const result = await readiness(draft);
  expect([result.drains, result.workload, proxy.requests]).toEqual([undefined, undefined, []]);
  expect(result.cannotSee.join()).toContain("PodDisruptionBudgets");
});

test("predicts exactly the evictions that the API server refuses", async () => {
  const result = await readiness(draft, "--workloads");
  expect(result).toMatchObject({ exitStatus: 1, nodes: { result: "passed" }, "removed-apis": { result: "passed" } });
  expect(result.cannotSee.join()).not.toContain("PodDisruptionBudgets");

  const refused = [];
  for (const { metadata } of pods) {
    // A dry run leaves each budget as it was for the next.
    const eviction = {
      apiVersion: "policy/v1",
      kind: "Eviction",
      metadata: { name: metadata.name },
      deleteOptions: { dryRun: ["All"] },
    };
    await workload
      .request("POST", `/api/v1/namespaces/shop/pods/${metadata.name}/eviction`, eviction)
      .catch((error) => {
        expect(error.message).toMatch(/disruption ?budget/i);
        refused.push(metadata.name);
      });
  }
  const predicted = [...result.drains.detail.matchAll(/shop\/(\S+) on /g)].map(([, name]) => name);
  expect(predicted.sort()).toEqual(refused.sort());
  expect(refused).toEqual([
    "lenient-0",
    "met-0",
    "short-0",
    "short-1",
    "short-2",
    "single-0",
    "twice-0",
    "unscaled-0",
    "unscaled-1",
  ]);
});

test("a finding and a plan get what the workload cluster shows", async () => {
  const flags = ["--workloads", "--config", await writeImpatientConfig(management.folder)];
  const { findings } = await json("check", ...flags);
  expect(findings.find(({ rule }) => rule === "drain-blocked").workload.evidence).toContainEqual({
    object: "Pod/shop/single-0",
    detail: expect.stringContaining("the budget shop/single-0 can never allow a disruption"),
  });
  const { namespace, name } = draft.worker().machine.metadata;
  const plan = await json("plan", "skip-drain", `Machine/${namespace}/${name}`, ...flags);
  expect([plan.allowed, plan.podsAtStake.evidence.length]).toEqual([true, pods.length - 1]);
});

test("a context with only the manual's role stands in for a Secret that is refused", async () => {
  const other = await addCluster(workload.url, { exec: { command: "false" } });
  expect(await readiness(other, "--workloads")).toMatchObject({
    exitStatus: 2,
    workload: { result: "not-checked", detail: expect.stringContaining("edge-1-kubeconfig is refused: it sets exec") },
  });

  await workload.grant(
    "viewer",
    load(readFileSync(join(import.meta.dirname, "../deploy/workload-reader.yaml"), "utf8")).rules,
  );
  await writeKubeconfig(join(management.folder, "readers"), [workload.context("viewer")]);
  const workloads = { kubeconfig: "readers", contexts: { [`${other.placement.namespace}/edge-1`]: "edge" } };
  const config = join(management.folder, "readers.yaml");
  await writeFile(config, JSON.stringify({ managementClusters: [{ workloads }] }));
  expect(await readiness(other, "--config", config)).toMatchObject({
    drains: { detail: expect.stringContaining("shop/single-0") },
    "removed-apis": { result: "passed" },
  });
});

test("only someone who may see a cluster has it read, and one that is dead keeps its state", async () => {
  const dead = await addCluster(await serve((_, response) => response.destroy()));
  const [connection] = loadConnections({ kubeconfig: management.kubeconfig, contexts: [], allContexts: false });
  const fleet = new Fleet([createLiveSource({ name: "west", connection, workloads: new Map() })]);
  onTestFinished(() => fleet.stop());
  fleet.start();
  await fleet.whenReady();
  const tenant = new FleetReader(
    fleet,
    new Scope([{ role: "viewer", managementClusters: ["*"], namespaces: [dead.placement.namespace] }]),
  );
  const before = proxy.requests.length;

  await tenant.prepare("upgradeReadiness", { to: "v1.34.3" });
  expect(tenant.get("upgradeReadiness", { to: "v1.34.3" })).toMatchObject({
    reading: 0,
    clusters: [{ verdict: "unchecked" }],
  });
  expect(tenant.get("clusters", {}).clusters).toMatchObject([{ state: "healthy" }]);
  const { id } = fleet.diagnosis.findings().find(({ rule }) => rule === "drain-blocked");
  const foreign = { managementCluster: "west", namespace: draft.placement.namespace, name: draft.name, finding: id };
  await tenant.prepare("findingWorkload", foreign);
  expect([tenant.get("findingWorkload", foreign), proxy.requests.length]).toEqual([null, before]);
  expect(new FleetReader(fleet).get("findingWorkload", foreign).workload.notChecked).toBe("it is still being read");
});

/** A server of our own on loopback, with the workload cluster's certificate. */
async function serve(answer) {
  const server = createServer(
    { cert: readFileSync(workload.serving.cert), key: readFileSync(workload.serving.key) },
    answer,
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return `https://127.0.0.1:${server.address().port}`;
}

const connectTo = (url) => async () => ({
  name: "own",
  server: url,
  authenticate: async () => ({ tls: { ca: readFileSync(workload.authority.cert) }, headers: {}, expiresAt: Infinity }),
});

const page = (more) => JSON.stringify({ kind: "List", items: [{}], ...more });

test.each([
  [
    "redirects",
    (response) => response.writeHead(302, { location: "/elsewhere" }).end("internal words"),
    "its API server answers HTTP 302 for nodes",
  ],
  ["is no API server", (response) => response.end("{}"), "the answer for nodes is not a list"],
  [
    "unpacks to too much",
    (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(Buffer.alloc(1e6))),
    "its answer is too large",
  ],
  ["pages for ever", (response) => response.end(page({ metadata: { continue: "a" } })), "it has more than 5 nodes"],
])("a server that %s is not checked", async (_, answer, problem) => {
  const seen = new Set();
  const url = await serve(({ method, url }, response) => answer(response, seen.add(`${method} ${url.split("?")[0]}`)));
  expect(await readWorkload(connectTo(url), "single", { ...LIMITS, replyBytes: 1e5, objectsOfAKind: 5 })).toEqual({
    problem,
  });
  expect([...seen]).toEqual(["GET /api/v1/nodes"]);
});

test.each([
  [{ queue: 0 }, "too many other clusters are being read"],
  [{ keptBytes: 10 }, "its nodes are too large"],
  [{ matchingCost: 10 }, "one of its namespaces has too many Pods and budgets"],
])("a cluster beyond %j is not checked", async (limit, problem) => {
  const url = await serve((_, response) => response.end(page()));
  expect(await readWorkload(connectTo(url), "single", { ...LIMITS, ...limit })).toEqual({ problem });
});

test("a hundred silent clusters hold up no reading that someone waits for", async () => {
  const waiting = [];
  let isSilent = true;
  const silent = await serve((_, response) => (isSilent ? waiting.push(response) : response.destroy()));
  const readings = Array.from({ length: 100 }, () =>
    readWorkload(connectTo(silent), "fleet", { ...LIMITS, probe: hours(1) }),
  );
  expect(await readWorkload(connectTo(await serve((_, response) => response.end(page()))), "single")).toHaveProperty(
    "workload",
  );
  await retry(async () => expect(waiting).toHaveLength(64));
  isSilent = false;
  for (const response of waiting) response.destroy();
  for (const { problem } of await Promise.all(readings)) expect(problem).toContain("cannot be reached");
});

test("names an API in use only from the version that removes it", async () => {
  await workload.restart({ "runtime-config": "networking.k8s.io/v1beta1=true" });
  await workload.request("GET", "/apis/networking.k8s.io/v1beta1/servicecidrs");
  const checkFor = async (version) => (await readiness(draft, "--workloads", "--to", version))["removed-apis"];
  expect(await checkFor("v1.36.0")).toMatchObject({ result: "passed" });
  expect(await checkFor("v1.37.0")).toMatchObject({
    result: "warning",
    detail: expect.stringMatching(/^v1\.37 removes .*servicecidrs/),
  });
});
