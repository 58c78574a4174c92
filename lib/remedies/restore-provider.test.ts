import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { label, set } from "@/lib/demo/draft";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { diagnose, diagnosisOf, cacheOf, objectsOf } from "@/lib/testing/diagnose";
import { objections, planOn } from "@/lib/testing/plan";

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

test("is refused where nothing shows since when it is down", () => {
  const providers = abortedUpgrade();
  providers.aws.remove(providers.aws.lease);
  expect(objections(plan(providers))).toEqual(["dated", "no-upgrade-running"]);
});

test("is refused where scaling down fences clusters that run elsewhere", () => {
  const { core, aws } = abortedUpgrade();
  const fleet = [cacheOf("old", objectsOf(core, aws, buildCluster())), cacheOf("new", objectsOf(buildCluster()))];
  expect(objections(planOn(diagnosisOf(fleet), "old", "restore-provider", aws.deployment))).toEqual(["no-active-twin"]);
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
    detail: "new cannot be read, and might run copies of these clusters",
  });
});
