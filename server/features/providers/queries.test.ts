import { expect, test } from "vitest";
import { providersResult } from "@/lib/api/providers";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { failHelmRelease } from "@/lib/demo/incidents/addons";
import { interruptMove } from "@/lib/demo/incidents/moves";
import { buildProvider } from "@/lib/demo/provider";
import { hours, seconds } from "@/lib/kube/time";
import { cacheOf, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { operatorOfEverything } from "@/server/auth/caller";
import { providers as query } from "./queries";
import { providersGlance } from "./report";

const { scope } = operatorOfEverything("ana");

const NAMES = ["infrastructure-aws", "cluster-api", "bootstrap-kubeadm", "control-plane-kubeadm"] as const;

function look(change = (_) => {}, unreadable = (syncStatus) => syncStatus) {
  const providers = NAMES.map((name) => buildProvider(name));
  const cluster = buildCluster({ infrastructure: "AWS" });
  change({ aws: providers[0], providers, cluster });
  const cache = cacheOf("mgmt", objectsOf(cluster, ...providers));
  cache.setSyncStatus(unreadable(cache.syncStatus));
  const diagnosis = diagnosisOf([cache]);
  const [report] = providersResult.parse(query.compute({ diagnosis, sources: [cache], scope }, {})).managementClusters;
  const open = report.upgrade.checks.filter(({ result }) => result !== "passed").map(({ id }) => id);
  return {
    report,
    verdicts: [providersGlance(diagnosis, diagnosis.reader("mgmt")).state, report.upgrade.state, ...open],
  };
}

test("running providers are ready to upgrade", () => {
  const { report, verdicts } = look(({ aws }) => aws.convert("AWSCluster"));
  expect(verdicts).toEqual(["running", "ready"]);
  expect(report.providers.at(-1)).toMatchObject({
    name: "infrastructure-aws",
    version: "v2.11.1",
    state: "running",
    deployments: [{ desired: 1, available: 1, leader: "capa-controller-manager-7c9d6-x2lqp" }],
    webhooks: [{ service: "Service/capa-system/capa-webhook-service", types: ["conversion"], state: "running" }],
  });
});

test("each provider lists the clusters that depend on it, and no others", () => {
  const { report } = look(({ cluster, providers }) => {
    const other = buildCluster({ name: "elsewhere" });
    failHelmRelease(other, "ingress", "No such chart", hours(1));
    cluster.objects.push(...other.objects);
    providers.push(buildProvider("addon-helm"));
  });
  const clustersOf = (name) => report.providers.find((provider) => provider.name === name).clusters;
  expect(clustersOf("infrastructure-aws")).toEqual(["retail/edge-1"]);
  expect(clustersOf("addon-helm")).toEqual(["retail/elsewhere"]);
  expect(clustersOf("cluster-api").sort()).toEqual(["retail/edge-1", "retail/elsewhere"]);
});

test("a stopped provider comes first, with its finding and without a leader", () => {
  const [first] = look(({ aws }) => aws.scaleToZero()).report.providers;
  expect(first).toMatchObject({ state: "down", findings: [{ remedies: [{ remedy: "restore-provider" }] }] });
  expect(first.deployments[0].leader).toBeUndefined();
});

test.each([
  [
    "a provider that has just stopped",
    ({ aws }) => aws.scaleToZero(seconds(5)),
    ["down", "blocked", "providers-running"],
  ],
  ["a stale inventory", ({ aws }) => set(aws.inventory, { version: "v2.10.0" }), ["running", "blocked", "versions"]],
  [
    "an old stored version",
    ({ aws }) => aws.convert("AWSCluster", ["v1beta1", "v1beta2"]),
    ["running", "blocked", "stored-versions"],
  ],
  ["a move", ({ cluster }) => interruptMove(cluster, "copied", hours(1)), ["running", "blocked", "no-move"]],
  ["a provider outside the inventory", ({ aws }) => aws.remove(aws.inventory), ["running", "unknown", "versions"]],
  [
    "a provider in use that is not visible",
    ({ aws }) => aws.remove(...aws.objects),
    ["unknown", "unknown", "providers-running", "versions"],
  ],
  [
    "no Deployments",
    ({ providers }) => providers.forEach((one) => one.remove(one.deployment)),
    ["unknown", "unknown", "providers-running", "versions"],
  ],
])("%s", (_, change, expected) => expect(look(change).verdicts).toEqual(expected));

test("nothing is running once Deployments cannot be read", () => {
  const failure = { state: "failed", problem: { cause: "forbidden", message: "no", since: NOW } };
  const { report, verdicts } = look(undefined, (syncStatus) => ({
    ...syncStatus,
    kinds: syncStatus.kinds.map((kind) => (kind.kind === "Deployment" ? { ...kind, ...failure } : kind)),
  }));
  expect(verdicts).toEqual(["unknown", "unknown", "providers-running", "versions"]);
  expect(report.providers.map(({ state }) => state)).toEqual(NAMES.map(() => "unknown"));
  expect(report.notChecked[0]).toContain("Refloat may not list and watch deployments.apps");
});
