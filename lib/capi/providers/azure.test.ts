import { describe, expect, test } from "vitest";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { buildCluster } from "@/lib/demo/cluster";
import { set, type Draft } from "@/lib/demo/draft";
import {
  blameIn,
  HEALTHY,
  LONG,
  managedCluster,
  newServer,
  report,
  serversOf,
  verdictOn,
} from "@/lib/testing/providers";
import { providerOf } from ".";

const failed = (service: string, error: string) =>
  `False/Failed/Error: ${service} failed to create or update. err: ${error}`;

function addResource(draft: ClusterDraft, owner: Draft, service: string, kind: string, ready: string) {
  const apiVersion = `${service}.azure.com/v1api20240901`;
  report(draft.add(kind, draft.name, { age: LONG, owner }, { apiVersion }), {}, ready);
}

describe("on virtual machines", () => {
  const vms = () => buildCluster({ infrastructure: "Azure" });

  test("a healthy cluster", () => {
    const draft = vms();
    report(draft.infrastructure, { ready: true }, "Ready", "NetworkInfrastructureReady", "ResourceGroupReady");
    addResource(draft, draft.infrastructure, "resources", "ResourceGroup", "Ready=True/Succeeded");
    for (const server of serversOf(draft))
      report(server, { ready: true, vmState: "Succeeded" }, "Ready", "VMRunning", "BootstrapSucceeded", "DisksReady");
    expect(verdictOn(draft)).toEqual(HEALTHY);
  });

  test.each(["OperationNotAllowed: it exceeds the approved Cores quota", "SkuNotAvailable", "ZonalAllocationFailed"])(
    "a 409 with %s is a shortage, and is retried",
    (code) => {
      const draft = vms();
      report(
        newServer(draft),
        { ready: false },
        `VMRunning=${failed("virtualmachine", `RESPONSE 409: 409 Conflict ERROR CODE: ${code}`)}`,
      );
      expect(blameIn(draft)).toEqual([["infrastructure-error AzureMachine", "retried", expect.stringContaining(code)]]);
    },
  );

  test("an unknown size is final", () => {
    const draft = vms();
    const failureMessage =
      "reconcile error that cannot be recovered occurred: resource sku with name 'D2' not found. Object will not be requeued";
    report(newServer(draft), { ready: false, failureReason: "InvalidConfiguration", failureMessage });
    expect(blameIn(draft)).toEqual([["terminal-failure Machine", "final", expect.stringContaining("resource sku")]]);
  });

  test("an error on a running VM is current", () => {
    const draft = vms();
    report(
      draft.worker().infrastructure,
      { ready: true },
      `NetworkInterfacesReady=${failed("interfaces", "AuthorizationFailed")}`,
    );
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error AzureMachine", "retried", expect.stringContaining("is healthy")],
    ]);
  });
});

describe("on AKS", () => {
  function aks(prefix: string, ready: string) {
    const { draft, pool } = managedCluster(prefix);
    addResource(draft, draft.infrastructure, "resources", "ResourceGroup", "Ready=True/Succeeded");
    addResource(draft, draft.controlPlane, "containerservice", "ManagedCluster", ready);
    addResource(draft, pool, "containerservice", "ManagedClustersAgentPool", "Ready=True/Succeeded");
    // The AzureASOManaged kinds have no conditions.
    const isReady = ready.startsWith("Ready=True");
    report(draft.controlPlane, { ready: isReady, initialized: isReady, version: "v1.33.4" });
    return draft;
  }

  test.each(["AzureManaged", "AzureASOManaged"])("a healthy cluster of the %s kinds", (prefix) => {
    expect(verdictOn(aks(prefix, "Ready=True/Succeeded"))).toEqual(HEALTHY);
  });

  test.each([
    ["K8sVersionNotSupported/Error: Version 1.27.3 is not supported in this region", "final"],
    ["AuthorizationFailed/Warning: The client does not have authorization", "retried"],
  ])("%s is blamed on the operator's resource, and is %s", (error, nature) => {
    const draft = aks("AzureASOManaged", `Ready=False/${error}`);
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error ManagedCluster", nature, expect.stringContaining(error.split(": ")[1]!)],
    ]);
    expect(verdictOn(draft).findings).toMatchObject([{ remedies: [] }]);
  });

  test("an upgrade that never ends", () => {
    const draft = aks(
      "AzureASOManaged",
      "Ready=False/Reconciling/Info: The resource is in the process of being reconciled by the operator",
    );
    set(draft.controlPlane, { "spec.version": "v1.34.1" });
    expect(blameIn(draft)).toEqual([
      ["rollout-stalled AzureASOManagedControlPlane", "unsaid", expect.stringContaining("v1.34.1")],
    ]);
  });
});

test.each([
  ["AzureManagedMachinePool", {}, "ManagedClustersAgentPool"],
  ["AzureASOManagedCluster", { resources: [{ resource: { group: "keyvault.azure.com", kind: "Vault" } }] }, "Vault"],
])("what an %s owns is watched", (kind, status, owned) => {
  const group = "infrastructure.cluster.x-k8s.io";
  const object = { apiVersion: `${group}/v1beta1`, kind, metadata: { name: "a" }, status };
  expect(providerOf({ group, kind }).ownedKinds?.(object)).toMatchObject([{ kind: owned }]);
});
