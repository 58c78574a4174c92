import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { hours } from "@/lib/kube/time";
import { causesIn, diagnosisOf, findingsIn, cacheOf, objectsOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  function withAdmission(failurePolicy) {
    const draft = buildProvider("infrastructure-openstack", { release });
    const rules = [{ apiGroups: ["infrastructure.cluster.x-k8s.io"], resources: ["openstackmachines"] }];
    const webhooks = [
      { failurePolicy, rules, clientConfig: { service: { namespace: "capo-system", name: "capo-webhook-service" } } },
    ];
    draft.add(
      "ValidatingWebhookConfiguration",
      "capo",
      { age: 0 },
      { apiVersion: "admissionregistration.k8s.io/v1", "metadata.namespace": undefined, webhooks },
    );
    return draft;
  }

  test.each([
    ["Fail", "webhook-down"],
    ["Ignore", "provider-down"],
  ])("a dead provider whose webhook's policy is %s is one %s", (policy, rule) => {
    const draft = withAdmission(policy);
    expect(causesIn(draft)).toEqual([]);
    draft.crash(hours(1));
    expect(causesIn(draft)).toEqual([`${rule} Deployment/capo-controller-manager`]);
  });

  test("a Service without endpoints is down although its Deployment runs", () => {
    const draft = withAdmission("Fail");
    set(draft.endpoints, { endpoints: [] });
    expect(findingsIn(draft)[0].evidence[0].detail).toBe(
      "capo-webhook-service has no ready endpoints, so openstackmachines cannot be changed",
    );
  });

  test("a failed conversion is reported at once, in place of the unreadable kind, and nothing is called missing", () => {
    const [provider, draft] = [buildProvider("infrastructure-openstack", { release }), buildCluster({ release })];
    provider.convert("OpenStackMachine");
    draft.remove(draft.worker().infrastructure);
    const cache = cacheOf("mgmt", objectsOf(provider, draft));
    const problem = { cause: "conversion-webhook", message: "conversion webhook failed", since: NOW };
    cache.setSyncStatus({
      ...cache.syncStatus,
      kinds: cache.syncStatus.kinds.map((kind) =>
        kind.kind === "OpenStackMachine" ? { ...kind, state: "failed", problem } : kind,
      ),
    });
    expect(diagnosisOf([cache]).findings()).toMatchObject([
      { rule: "webhook-down", clusters: ["retail/edge-1"], symptoms: [{ rule: "unreadable" }] },
    ]);
  });
});

test("a dump with only some EndpointSlices does not bring down a running provider's webhook", () => {
  const [core, aws] = [buildProvider("cluster-api"), buildProvider("infrastructure-aws")];
  aws.convert("AWSCluster");
  aws.remove(aws.endpoints);
  expect(causesIn(core, aws)).toEqual([]);
});
