import { expect, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { awaitInfrastructure } from "@/lib/demo/incidents/provisioning";
import { blameIn, HEALTHY, hostedCluster, LONG, report, verdictOn } from "@/lib/testing/providers";

const UP = {
  ready: true,
  initialization: { controlPlaneInitialized: true },
  externalManagedControlPlane: true,
  replicas: 2,
  readyReplicas: 2,
  version: "v1.33.4",
};

function kamaji(status: object, ...lines: string[]) {
  const draft = hostedCluster("KamajiControlPlane", "v1alpha2", { age: LONG });
  report(set(draft.controlPlane, { "spec.replicas": 2 }), status, ...lines);
  return draft;
}

test("a healthy cluster, whose replicas are Pods", () => {
  expect(verdictOn(kamaji(UP, "Available", "TenantControlPlaneCreated", "KamajiControlPlaneIsReady"))).toEqual(HEALTHY);
});

test("an error with the reason Pending is retried", () => {
  const draft = kamaji(
    UP,
    "Available",
    "TenantControlPlaneCreated=False/Pending: admission webhook denied the request",
  );
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error KamajiControlPlane", "retried", expect.stringContaining("webhook denied")],
  ]);
});

test("a control plane whose Pods are down", () => {
  const draft = kamaji(
    { ...UP, ready: false, readyReplicas: 0 },
    "Available=False/NotAvailable",
    "KamajiControlPlaneIsReady=False/Failed: TenantControlPlane in NotReady status, enqueue back",
  );
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error KamajiControlPlane", "retried", expect.stringContaining("NotReady status")],
  ]);
});

test.each([
  "TenantControlPlaneAddressReady=False/Pending: Control Plane Endpoint is not yet available since unprocessed by Kamaji",
  "KubeadmResourcesCreated=False/Failed: admin kubeconfig still unprocessed by Kamaji, enqueue back",
])("%s is a wait", (condition) => {
  const draft = kamaji({ ready: false }, condition);
  awaitInfrastructure(draft);
  expect(blameIn(draft)).toEqual([
    ["provisioning-stalled KamajiControlPlane", "unsaid", expect.stringContaining("unprocessed by Kamaji")],
  ]);
});
