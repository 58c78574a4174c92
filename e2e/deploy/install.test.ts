// Installs the chart on a real API server, and runs Refloat with the token of the chart's account.
import { execFile } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { bootFromImage } from "@/lib/demo/incidents/moves";
import { buildProvider } from "@/lib/demo/provider";
import { displayName, refTo } from "@/lib/kube/identity";
import { hours } from "@/lib/kube/time";
import { startApiServer } from "../harness/api-server";
import { freePorts } from "../harness/daemon";
import { CHART, DEPLOY, helm, IMAGE } from "../harness/helm";
import { startKubelet } from "../harness/kubelet";
import { ensureNamespace } from "../harness/load";
import { startPod } from "../harness/pod";
import { halfRemoveFirstMember, loadCluster, remediesAt } from "../harness/remedies";
import { retry } from "../harness/retry";
import { BINDINGS } from "../harness/sso";
import { Visitor } from "../harness/visitor";

const providerNamespaces = ["cacpck-system", "capa-system"];
const patience = { "control-plane-removal-stuck": "0s", "move-leaves-behind": "0s" };
const signIn = {
  publicUrl: "https://refloat.example.com",
  auth: { proxy: { trustedPeers: ["127.0.0.1"] }, bindings: BINDINGS },
};
const impersonation = { enabled: true, users: ["petra"], groups: ["platform-team"] };

let server;
beforeAll(async () => {
  server = await startApiServer("west");
  await server.installCrds("v1beta2");
  for (const name of providerNamespaces) await ensureNamespace(server, name);
});
afterAll(() => server.stop());

let releases = 0;

/** Into a namespace of its own, which takes only restricted Pods. */
async function installChart(values) {
  const name = `refloat-${++releases}`;
  const labels = Object.fromEntries(
    ["enforce", "warn"].map((mode) => [`pod-security.kubernetes.io/${mode}`, "restricted"]),
  );
  await server.create({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } });
  const where = [`--namespace=${name}`, `--kubeconfig=${server.kubeconfig}`];
  const [port, metricsPort] = await freePorts(2);
  const { stderr } = await helm(["install", name, CHART, ...where], {
    ...{ image: IMAGE, ...values },
    config: { patience, port, metrics: { port: metricsPort }, ...values.config },
  });
  expect(stderr).toBe("");
  // The authorizer's cache takes changes in order, so it has the chart's once it has these.
  for (const namespace of [undefined, "default"]) await server.grant("guest", [], namespace);
  return { name, uninstall: () => helm(["uninstall", name, ...where]) };
}

async function runWith(rbac, config?) {
  const pod = await startPod(server, (await installChart({ rbac, config })).name);
  const get = async (path) => (await fetch(`${pod.url}/api/v1/${path}`)).json();
  return { ...pod, ...remediesAt(pod.url, "in-cluster"), get };
}

async function may(name, verb, resource, more = {}) {
  const { status } = await server.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", {
    spec: { user: `system:serviceaccount:${name}:${name}`, resourceAttributes: { verb, resource, ...more } },
  });
  return status.allowed;
}

/** For this test only: a provider that is newer than another's scale-down looks like half an upgrade. */
async function loadProvider(label, change) {
  const provider = buildProvider(label, { now: Date.now() });
  change(provider);
  await server.load(provider.objects);
  onTestFinished(async () => void (await Promise.all(provider.objects.map((object) => server.delete(object)))));
  return provider;
}

const secretOf = (draft) => draft.find("Secret", `${draft.name}-cloud-config`);

const PARTS = ["read", "secretMetadata", "logs", "remedies", "restoreProvider", "labelForMove"];
const ALL_PARTS = { providerNamespaces, ...Object.fromEntries(PARTS.map((part) => [part, true])) };
const allBut = (part) => ({ ...ALL_PARTS, [part]: false });

async function expectOnlyWith(part, cases, needs = {}) {
  const [without, granted] = await Promise.all([
    runWith(allBut(part)),
    runWith({ providerNamespaces, [part]: true, ...needs }),
  ]);
  for (const [remedy, target] of cases) {
    const denied = await without.plan(remedy, target);
    expect(denied).toMatchObject({ allowed: false, dryRun: "failed" });
    expect(denied.guards.at(-1).detail).toMatch(/User "system:serviceaccount:.*" cannot (patch|delete)/);

    const { body } = await granted.run(await granted.plan(remedy, target));
    expect([remedy, body.detail]).toEqual([remedy, "Written to in-cluster."]);
    await retry(async () => {
      const events = (await server.list("v1", "Event")).filter(({ reason }) => reason === "RefloatRemedy");
      expect(events.map(({ involvedObject }) => involvedObject.name)).toContain(target.metadata.name);
    });
  }
}

test("every object is accepted, the Pod is restricted, and uninstalling keeps the volume", async () => {
  const full = { config: { ...signIn, status: { port: 8080 }, auth: { ...signIn.auth, public: ["status"] } } };
  const ingress = { enabled: true, className: "nginx", tlsSecretName: "tls" };
  const rbac = { ...ALL_PARTS, impersonation };
  await installChart({ ...full, ingress, rbac, replicas: 2, database: { secretName: "postgres" }, secrets: ["slack"] });

  const { name, uninstall } = await installChart({});
  const metadata = { name, namespace: name };
  const { spec } = (await server.get({ apiVersion: "apps/v1", kind: "Deployment", metadata })).spec.template;
  await server.create({ apiVersion: "v1", kind: "Pod", metadata, spec });
  expect(spec.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);

  await uninstall();
  const claim = await server.get({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata });
  expect(claim.metadata.deletionTimestamp).toBeUndefined();
  await expect(server.get({ apiVersion: "apps/v1", kind: "Deployment", metadata })).rejects.toThrow("404");
});

test("read lets it diagnose, and with secretMetadata nothing goes unchecked", async () => {
  await loadProvider("infrastructure-aws", () => {});
  await loadCluster(server, {}, bootFromImage);
  const { cluster } = await loadCluster(server, {}, leaveStaleFailure);
  const syncStatusOf = async ({ url }) =>
    (await (await fetch(`${url}/api/internal/view?view={"view":"fleet"}`)).json()).managementClusters[0];
  const [reader, narrow, unreadable] = await Promise.all([
    runWith({}),
    runWith({ providerNamespaces, secretMetadata: true }),
    runWith({ read: false }),
  ]);
  expect((await reader.get("findings")).findings).toContainEqual(
    expect.objectContaining({ rule: "stale-failure", object: displayName(refTo(cluster)), stale: false }),
  );
  expect(await reader.plan("clear-failure", cluster)).toMatchObject({ allowed: true, writes: "off" });
  expect(await Promise.all(["startupProbe", "livenessProbe", "readinessProbe"].map(reader.probe))).toEqual([
    200, 200, 200,
  ]);
  expect((await syncStatusOf(reader)).notChecked.sort()).toEqual([
    "ConfigMap is not checked: Refloat may not list and watch configmaps",
    "Secret is not checked: Refloat may not list and watch secrets",
  ]);
  expect(await syncStatusOf(narrow)).toMatchObject({ syncStatus: "connected", notChecked: [] });
  expect((await unreadable.get("clusters")).clusters).toEqual([]);
  expect((await unreadable.get("findings")).findings).not.toEqual([]);
});

test("remedies lets it patch a status and a spec, and delete a Machine", async () => {
  const failed = await loadCluster(server, {}, leaveStaleFailure);
  const broken = await loadCluster(server, {}, (draft) => loseServer(draft, draft.worker(), hours(1)));
  const { machine } = broken.worker();
  await expectOnlyWith("remedies", [
    ["clear-failure", failed.cluster],
    ["pause", failed.cluster],
    ["replace-machine", machine],
  ]);
  expect(JSON.stringify((await server.get(failed.cluster)).status)).not.toContain("failureReason");
  expect((await server.get(machine)).metadata.deletionTimestamp).toBeDefined();
});

test("restoreProvider lets it scale a provider", async () => {
  const stopped = await loadProvider("infrastructure-aws", (provider) => provider.scaleToZero(hours(1)));
  // Loading is a write, which would date the scale-down to the present.
  await server.patch(stopped.deployment, { metadata: { managedFields: [{}] } });
  await expectOnlyWith("restoreProvider", [["restore-provider", stopped.deployment]]);
  expect((await server.get(stopped.deployment)).spec.replicas).toBe(1);
});

test("labelForMove lets it label a CRD and, with secretMetadata, a Secret", async () => {
  const draft = await loadCluster(server, {}, (draft) => {
    bootFromImage(draft);
    set(secretOf(draft), { "metadata.labels": undefined });
  });
  const metadata = { name: "images.openstack.k-orc.cloud" };
  const crd = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", metadata };
  const cases = [secretOf(draft), crd].map((target) => ["label-for-move", target]);
  await expectOnlyWith("labelForMove", cases, { secretMetadata: true });
});

test("logs lets it read a provider's log", async () => {
  const kubelet = await startKubelet(server);
  onTestFinished(() => kubelet.stop());
  const running = await loadProvider("control-plane-ck8s", ({ pod }) => set(pod, { "spec.nodeName": kubelet.node }));
  const draft = await loadCluster(server, { controlPlane: "CK8s" }, halfRemoveFirstMember);
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "ck8scontrolplanes.controlplane.cluster.x-k8s.io" },
  };
  await server.patch(crd, { metadata: { labels: { "cluster.x-k8s.io/provider": running.name } } });
  kubelet.logs.set(`cacpck-system/${running.pod.metadata.name}/manager`, []);
  async function readLog(rbac) {
    const { get } = await runWith(rbac);
    const { findings } = await get("findings?rule=control-plane-removal-stuck");
    const { name, namespace } = draft.cluster.metadata;
    const query = new URLSearchParams({ managementCluster: "in-cluster", namespace, name, finding: findings[0].id });
    return get(`controller-log?${query}`);
  }
  expect(await Promise.all([readLog({ providerNamespaces, logs: true }), readLog(allBut("logs"))])).toMatchObject([
    { state: "read" },
    { reason: "Refloat may not read this log. It needs get on pods/log in cacpck-system." },
  ]);
});

test("impersonation lets it write as the listed people, and as no one else", async () => {
  const { cluster } = await loadCluster(server, {});
  for (const user of ["petra", "paul"])
    await server.grant(user, [{ apiGroups: ["cluster.x-k8s.io"], resources: ["clusters"], verbs: ["patch"] }]);
  const [port] = await freePorts(1);
  const { url } = await runWith({ impersonation }, { ...signIn, port, publicUrl: `http://127.0.0.1:${port}` });
  async function postAs(user, path, body) {
    const headers = { "x-forwarded-email": user, "x-forwarded-groups": "platform-team" };
    return (await new Visitor(url).post(`/api/v1/${path}`, body, headers)).json();
  }
  const pause = { managementCluster: "in-cluster", remedy: "pause", object: displayName(refTo(cluster)) };
  expect((await postAs("paul", "plans", pause)).guards.at(-1).detail).toContain('cannot impersonate resource "users"');

  const { id: planId } = await postAs("petra", "plans", pause);
  const action = await postAs("petra", "actions", { planId, reason: "Ticket 4711", acknowledged: [] });
  expect(action).toMatchObject({ result: "written", actor: "petra" });
  expect((await server.get(cluster)).spec.paused).toBe(true);
});

test("workloads grants only getting the kubeconfig Secrets that it names", async () => {
  const workloads = { enabled: true, namespaces: ["capa-system"], clusters: ["edge-1"] };
  const { name } = await installChart({ rbac: { workloads } });
  const mayOn = (verb, secret, namespace = "capa-system") => may(name, verb, "secrets", { namespace, name: secret });
  expect(await mayOn("get", "edge-1-kubeconfig")).toBe(true);
  const others = [mayOn("get", "edge-1-ca"), mayOn("list"), mayOn("get", "edge-1-kubeconfig", "kube-system")];
  expect(await Promise.all(others)).toEqual([false, false, false]);
});

test("no other part but secretMetadata reaches a Secret, and none reaches beyond the providers' namespaces", async () => {
  const { name } = await installChart({ config: signIn, rbac: { ...allBut("secretMetadata"), impersonation } });
  const namespace = "capa-system";
  for (const verb of ["get", "list", "watch", "patch", "update", "create", "delete"])
    expect([verb, await may(name, verb, "secrets", { namespace })]).toEqual([verb, false]);
  for (const [verb, resource, more] of [
    ["list", "pods"],
    ["get", "pods", { subresource: "log" }],
    ["patch", "deployments", { group: "apps" }],
  ]) {
    const mayIn = (namespace) => may(name, verb, resource, { ...more, namespace });
    expect([resource, await mayIn(namespace), await mayIn("kube-system")]).toEqual([resource, true, false]);
  }
  expect(await may(name, "delete", "clusters", { group: "cluster.x-k8s.io" })).toBe(false);
  expect(await may(name, "impersonate", "groups", { name: "system:masters" })).toBe(false);

  const noGroups = await installChart({ config: signIn, rbac: { impersonation: { enabled: true, anyUser: true } } });
  expect(await may(noGroups.name, "impersonate", "users", { name: "anyone" })).toBe(true);
  expect(await may(noGroups.name, "impersonate", "groups", { name: "system:masters" })).toBe(false);
});

test("remote-cluster.yaml and its script give a kubeconfig with which the chart's Refloat reads", async () => {
  const { cluster } = await loadCluster(server, {}, leaveStaleFailure);
  const PATH = dirname(server.kubectl) + delimiter + process.env.PATH;
  const env = { HOME: server.folder, KUBECONFIG: server.kubeconfig, PATH };
  const run = async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout;
  const makeKubeconfig = () => run(join(DEPLOY, "remote-kubeconfig.sh"), "west");
  await run("kubectl", "apply", "--filename", join(DEPLOY, "remote-cluster.yaml"));
  await expect(makeKubeconfig()).rejects.toThrow("has no token yet");

  // No controller runs here to fill it in.
  const token = (await run("kubectl", "create", "token", "refloat-remote", "--namespace=refloat")).trim();
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { namespace: "refloat", name: "refloat-remote-token" } };
  await server.patch(secret, { stringData: { token } });
  const kubeconfig = await makeKubeconfig();
  expect(kubeconfig).not.toMatch(/admin-token|certificate-authority"/);

  const managementClusters = [{ name: "far", kubeconfig: "secrets/far/kubeconfig" }];
  const { name } = await installChart({ rbac: { read: false }, secrets: ["far"], config: { managementClusters } });
  await server.create({ ...secret, metadata: { namespace: name, name: "far" }, stringData: { kubeconfig } });
  const { findings } = await (await fetch(`${(await startPod(server, name)).url}/api/v1/findings`)).json();
  expect(findings).toContainEqual(
    expect.objectContaining({ managementCluster: "far", rule: "stale-failure", object: displayName(refTo(cluster)) }),
  );
});
