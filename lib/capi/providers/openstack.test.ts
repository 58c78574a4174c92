import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { failInfrastructure } from "@/lib/demo/incidents/failures";
import { awaitInfrastructure } from "@/lib/demo/incidents/provisioning";
import { minutes } from "@/lib/kube/time";
import { findingsIn } from "@/lib/testing/diagnose";

function withNetwork(age, fields = {}) {
  const draft = buildCluster({ release: "v1.10", members: 0, workers: 0, age });
  awaitInfrastructure(draft);
  set(draft.infrastructure, {
    "spec.managedSecurityGroups": { allowAllInClusterTraffic: false },
    "status.network": { id: "1", subnets: [{ id: "2" }] },
    ...fields,
  });
  return draft;
}

const OWN_NETWORK = { "spec.managedSubnets": [{ cidr: "10.6.0.0/24" }], "status.externalNetwork": { id: "3" } };

test.each([
  ["a network that existed", {}],
  ["its own network and router", { ...OWN_NETWORK, "status.router": { id: "4" } }],
])("a status with %s and no security groups points to them after 10 minutes", (_, fields) => {
  expect(findingsIn(withNetwork(minutes(9), fields))).toEqual([]);
  expect(findingsIn(withNetwork(minutes(11), fields))).toMatchObject([
    {
      rule: "provisioning-stalled",
      summary: "The OpenStackCluster does not become ready: the reason is not in its status, and the log was not read",
      advice: expect.stringContaining("spec.managedSecurityGroups"),
    },
  ]);
});

test.each([
  ["the groups are done, and a load balancer may take long", { "status.controlPlaneSecurityGroup": { id: "5" } }],
  ["the groups are not managed", { "spec.managedSecurityGroups": undefined }],
  ["the router comes first", OWN_NETWORK],
  ["there is no network", { "status.network": undefined }],
])("it does not when %s", (_, fields) => {
  expect(findingsIn(withNetwork(minutes(11), fields))).toEqual([]);
  expect(findingsIn(withNetwork(minutes(31), fields))[0].advice).not.toContain("managedSecurityGroups");
});

test.each(["failed to find subnet", "got 409 instead"])(
  "the failure %j may be old, so it points to the log",
  (message) => {
    const draft = withNetwork(minutes(20));
    failInfrastructure(draft, message);
    expect(findingsIn(draft)).toMatchObject([{ advice: expect.stringContaining("read the provider's log") }]);
  },
);
