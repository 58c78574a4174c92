import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { label, set } from "@/lib/demo/draft";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { buildProvider } from "@/lib/demo/provider";
import { displayName, refTo } from "@/lib/kube/identity";
import { hours, minutes } from "@/lib/kube/time";
import { diagnose, diagnosisOf, cacheOf, objectsOf } from "@/lib/testing/diagnose";
import { objections, planOn } from "@/lib/testing/plan";
import { planRemedy } from "./plan";

function abortedUpgrade() {
  const [core, aws] = [buildProvider("cluster-api"), buildProvider("infrastructure-aws")];
  aws.convert("AWSCluster");
  for (const provider of [core, aws]) provider.scaleToZero(hours(1));
  return { core, aws };
}

const plan = ({ core, aws }, ...more) =>
  planOn(diagnose(core, aws, ...more), "mgmt", "restore-provider", aws.deployment);

test("scales a provider that an upgrade left at zero, and changes nothing else", () => {
  expect(plan(abortedUpgrade())).toMatchObject({
    allowed: true,
    steps: [{ before: { "spec.replicas": 0 }, after: { "spec.replicas": 1 } }],
  });
});

test.each([
  ["scaled-to-zero", ({ aws }) => set(aws.deployment, { "spec.replicas": 1 })],
  ["version", ({ aws }) => set(aws.inventory, { version: "v2.10.0" })],
  ["service", ({ aws }) => aws.remove(aws.service)],
  ["no-mixed-versions", ({ core }) => core.remove(core.deployment)],
  ["no-mixed-versions", ({ core }) => set(core.deployment, { "metadata.creationTimestamp": core.ago(minutes(58)) })],
  ["no-upgrade-running", ({ aws }) => aws.renewLease(minutes(6))],
  ["unmanaged", ({ aws }) => label(aws.deployment, "helm.toolkit.fluxcd.io/name")],
  [
    "unmanaged",
    ({ aws }) => set(aws.deployment, { "metadata.ownerReferences": [{ kind: "InfrastructureProvider", name: "aws" }] }),
  ],
])("is refused by %s (%#)", (id, change) => {
  const providers = abortedUpgrade();
  change(providers);
  expect(objections(plan(providers))).toEqual([id]);
});

test("a helper Deployment has a version of its own", () => {
  const providers = abortedUpgrade();
  const helper = structuredClone(providers.aws.deployment);
  helper.metadata.name = "helper";
  helper.spec.template.spec.containers[0].image = "registry.example.com/helper:v7.0.0";
  providers.aws.objects.push(helper);
  const diagnosis = diagnose(providers.core, providers.aws);
  for (const target of [providers.aws.deployment, helper])
    expect(objections(planOn(diagnosis, "mgmt", "restore-provider", target))).toEqual([]);
});

test("where nothing records the scale-down, it counts from when Refloat first saw it", () => {
  const { core, aws } = abortedUpgrade();
  aws.remove(aws.lease);
  const diagnosis = diagnose(core, aws);
  const request = { managementCluster: "mgmt", remedy: "restore-provider", object: displayName(refTo(aws.deployment)) };
  const after = (time) => planRemedy(diagnosis, request, { now: NOW + time }).plan;
  expect(after(minutes(5)).guards.filter(({ passed }) => !passed)).toMatchObject([{ waitSeconds: 600 }]);
  expect(after(minutes(15)).allowed).toBe(true);
});

test("a provider that was installed since is not one that was replaced", () => {
  const later = buildProvider("addon-helm");
  for (const object of later.objects) set(object, { "metadata.creationTimestamp": later.ago(minutes(10)) });
  expect(plan(abortedUpgrade(), later).allowed).toBe(true);
});

test("is neither allowed nor advised where scaling down fences a cluster, until that is paused", () => {
  const [{ core, aws }, local] = [abortedUpgrade(), buildCluster()];
  function judge() {
    const diagnosis = diagnosisOf([
      cacheOf("old", objectsOf(core, aws, local)),
      cacheOf("new", objectsOf(buildCluster())),
    ]);
    const { advice, remedies } = diagnosis
      .findings()
      .find(({ object }) => object.endsWith(aws.deployment.metadata.name));
    return [objections(planOn(diagnosis, "old", "restore-provider", aws.deployment)), remedies.length, advice];
  }
  expect(judge()).toEqual([
    ["no-active-twin"],
    0,
    expect.stringMatching(/Do not scale .* active in another management cluster.* Pause the copy here/),
  ]);
  pauseCluster(local, hours(5), "clusterctl");
  expect(judge()).toEqual([[], 1, expect.stringContaining("scale it back up")]);
});

test("names an unreadable management cluster once, however many clusters it might run", () => {
  const { core, aws } = abortedUpgrade();
  const clusters = ["retail", "games"].map((namespace) => buildCluster({ namespace }));
  const lost = cacheOf("new", []);
  lost.setSyncStatus({ ...lost.syncStatus, state: "lost", problem: { cause: "unreachable", message: "refused" } });
  const diagnosis = diagnosisOf([cacheOf("old", objectsOf(core, aws, ...clusters)), lost]);
  expect(planOn(diagnosis, "old", "restore-provider", aws.deployment).guards).toContainEqual({
    id: "no-active-twin",
    passed: false,
    detail: expect.stringMatching(/^new cannot be read, and might hold a copy. [^;]*gone for good[^;]*$/),
  });
});
