import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { load } from "js-yaml";
import { afterAll, expect, test } from "vitest";
import { PROVIDERS } from "@/lib/capi/providers";
import { listAt } from "@/lib/kube/fields";
import { cli } from "@/scripts/build/cli.mjs";
import { web } from "@/scripts/build/web.mjs";
import { loadConfig } from "@/server/cli/config/load-config";
import { CHART, DEPLOY, helm, IMAGE, renderChart } from "../harness/helm";
import { BINDINGS } from "../harness/sso";

const folder = mkdtempSync(join(tmpdir(), "refloat-chart-"));
afterAll(() => rmSync(folder, { recursive: true }));

const read = (path) => readFileSync(join(DEPLOY, path), "utf8");
const auth = { oidc: { issuer: "https://id.example.com", clientId: "refloat" }, bindings: BINDINGS };
const signIn = { publicUrl: "https://refloat.example.com", auth };
const ingress = { enabled: true };

/** The objects by kind and name, and the config as Refloat reads it. */
async function render(values) {
  const objects = await renderChart(values);
  const find = (kind, name = "refloat") => objects.find((one) => one.kind === kind && one.metadata.name === name);
  writeFileSync(join(folder, "refloat.yaml"), find("ConfigMap").data["refloat.yaml"]);
  return { find, pod: find("Deployment").spec.template, config: await loadConfig(join(folder, "refloat.yaml")) };
}

test("helm lint passes, and the chart has the package's version", async () => {
  expect((await helm(["lint", "--strict", CHART], { image: IMAGE })).stdout).toContain("0 chart(s) failed");
  const { version } = JSON.parse(read("../package.json"));
  expect(load(read("helm/refloat/Chart.yaml"))).toMatchObject({ version, appVersion: version });
});

test.each([
  ["No image is published", { image: {} }],
  ["Several replicas need PostgreSQL", { replicas: 2 }],
  ["needs config.auth. Without sign-in", { ingress: { ...ingress, host: "refloat.example.com" } }],
  ["needs config.auth. Without sign-in", { service: { type: "LoadBalancer" } }],
  ["config.auth and config.publicUrl need each other", { config: { auth } }],
  ["The Ingress takes its host from config.publicUrl", { statusOnly: true, ingress }],
  ["config.auth.public must list status", { statusOnly: true, config: signIn }],
  ["Leave out config.dataDir", { config: { dataDir: "/data" } }],
  ["put the database's URL in a Secret", { config: { databaseUrl: "postgres://db/refloat" } }],
  ["url is a credential", { config: { alerts: { receivers: [{ type: "slack", url: "https://127.0.0.1/hook" }] } } }],
  ["url is a credential", { config: { alerts: { receivers: [{ type: "webhook", url: "https://a:b@127.0.0.1" }] } } }],
  ["need rbac.providerNamespaces", { rbac: { logs: true } }],
  ["need rbac.providerNamespaces", { rbac: { restoreProvider: true } }],
  ["needs either users or anyUser", { config: signIn, rbac: { impersonation: { enabled: true, groups: ["sre"] } } }],
  ["rbac.impersonation needs config.auth", { rbac: { impersonation: { enabled: true, users: ["ana"] } } }],
  ["/rbac/impersonation/groups/0", { rbac: { impersonation: { groups: ["system:masters"] } } }],
  ["/rbac/otherKinds/0/apiGroups/0", { rbac: { otherKinds: [{ apiGroups: [""], resources: ["secrets"] }] } }],
  ["/rbac/extraApiGroups/0", { rbac: { extraApiGroups: ["*"] } }],
  ["'remedy' not allowed", { rbac: { remedy: true } }],
])("refuses to render: %s", async (message, values) => {
  await expect(renderChart(values)).rejects.toThrow(message);
});

test("by default, one replica on SQLite listens on loopback and only reads", async () => {
  const { find, config } = await render({});
  expect(config).toMatchObject({ host: "127.0.0.1", managementClusters: [{ allowWrites: false }] });
  expect(find("Deployment").spec).toMatchObject({ replicas: 1, strategy: { type: "Recreate" } });
  expect([find("Service"), find("PodDisruptionBudget")]).toEqual([undefined, undefined]);
});

test("with a database, replicas roll, have a budget, and need no volume", async () => {
  const { find, pod, config } = await render({ replicas: 2, database: { secretName: "postgres" } });
  expect(find("Deployment").spec.strategy.type).toBe("RollingUpdate");
  expect(find("PodDisruptionBudget").spec.selector.matchLabels).toEqual(pod.metadata.labels);
  expect([find("PersistentVolumeClaim"), config.dataDir]).toEqual([undefined, undefined]);
  expect(pod.spec.containers[0].env).toEqual([
    { name: "REFLOAT_DATABASE_URL", valueFrom: { secretKeyRef: { name: "postgres", key: "url" } } },
  ]);
});

test.each([
  ["refloat.example.com", "/", { config: signIn, ingress }],
  ["example.com", "/refloat", { config: { auth, publicUrl: "https://example.com:8443/refloat/" }, ingress }],
  ["status.example.com", "/", { statusOnly: true, ingress: { ...ingress, host: "status.example.com" } }],
])("the Ingress serves %s%s", async (host, path, values) => {
  const { find, config } = await render(values);
  expect(find("Ingress").spec.rules).toMatchObject([{ host, http: { paths: [{ path }] } }]);
  expect([config.host, find("Service").spec.ports[0].targetPort]).toEqual(["0.0.0.0", "http"]);
});

test("a part that writes turns writes on for this cluster alone, unless its entry says no", async () => {
  const managementClusters = [{ name: "here" }, { kubeconfig: "there" }, { name: "still", allowWrites: false }];
  const { config } = await render({ rbac: { remedies: true }, config: { managementClusters } });
  expect(config.managementClusters.map(({ allowWrites }) => allowWrites)).toEqual([true, undefined, false]);
});

test("a change of config replaces the Pod", async () => {
  const [before, after] = [await render({}), await render({ config: { retention: "30d" } })];
  expect(after.pod.metadata.annotations).not.toEqual(before.pod.metadata.annotations);
});

test("the rules and the dashboard arrive unchanged, and the monitor finds the metrics Service", async () => {
  const on = { enabled: true };
  const { find } = await render({ serviceMonitor: on, prometheusRule: on, grafanaDashboard: on });
  expect(find("PrometheusRule").spec).toEqual(load(read("helm/refloat/files/prometheus-rules.yaml")));
  expect(find("ConfigMap", "refloat-dashboard").data["refloat.json"]).toBe(
    read("helm/refloat/files/grafana-dashboard.json"),
  );
  expect(find("Service", "refloat-metrics").metadata.labels).toEqual(find("ServiceMonitor").spec.selector.matchLabels);
});

test("the manual's values render, to a config that Refloat accepts", async () => {
  const examples = [...read("../docs/install.md").matchAll(/```yaml\n(?!apiVersion)(.+?)```/gs)];
  expect(examples).not.toEqual([]);
  for (const [, example] of examples) expect((await render(load(example))).config.port).toBe(3000);
});

test("the image's build gets every input and every file that the package ships", () => {
  const { files } = JSON.parse(read("../package.json"));
  const needed = [...cli.inputs, ...web.inputs, ...files].filter(
    (path) => path !== "dist" && existsSync(join(DEPLOY, "..", path)),
  );
  expect(read("Dockerfile.dockerignore").split("\n")).toEqual(expect.arrayContaining(needed.map((path) => `!${path}`)));
});

test("by default it may read every group that a provider's profile names", async () => {
  const readable = (await renderChart({}))
    .filter(({ kind, metadata }) => kind === "ClusterRole" && metadata.name.endsWith(":read"))
    .flatMap((role) => listAt(role, "rules"))
    .flatMap((rule) => listAt(rule, "apiGroups"));
  expect(readable).toEqual(expect.arrayContaining(PROVIDERS.flatMap(({ groups }) => groups)));
});

test("remote-cluster.yaml is what the chart renders (vitest --update rewrites it)", async () => {
  const { stdout } = await helm(["template", "refloat-remote", CHART, "--namespace=refloat"], { remote: true });
  const head = [
    "# Lets a Refloat in another cluster read this management cluster. See docs/install.md.",
    "# Generated from the chart with remote=true, by e2e/deploy/chart.test.ts.",
    "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: refloat\n",
  ];
  const manifest = head.join("\n") + stdout.replace(/^(# Source: .*)?\n/gm, "");
  await expect(manifest).toMatchFileSnapshot(join(DEPLOY, "remote-cluster.yaml"));
});
