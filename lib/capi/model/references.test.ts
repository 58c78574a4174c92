import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { buildProvider } from "@/lib/demo/provider";
import { displayName } from "@/lib/kube/identity";
import { diagnose, trimAll } from "@/lib/testing/diagnose";
import { needsOf, requiredReferencesOf } from "./needs";

const INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io/v1beta1";
const CONTROL_PLANE = "controlplane.cluster.x-k8s.io/v1beta1";

test.each([
  [
    INFRASTRUCTURE,
    "Metal3MachineTemplate",
    { template: { spec: { dataTemplate: { name: "a" }, userData: { name: "b", namespace: "m" } } } },
    ["Metal3DataTemplate/n/a", "Secret/m/b"],
  ],
  [
    INFRASTRUCTURE,
    "Metal3DataTemplate",
    { metaData: { ipAddressesFromIPPool: [{ key: "ip", name: "a" }] } },
    ["IPPool/n/a"],
  ],
  ["metal3.io/v1alpha1", "BareMetalHost", { bmc: { address: "ipmi://a", credentialsName: "a" } }, ["Secret/n/a"]],
  [INFRASTRUCTURE, "AzureClusterIdentity", { clientSecret: { name: "a", namespace: "m" } }, ["Secret/m/a"]],
  [INFRASTRUCTURE, "AzureClusterIdentity", { type: "WorkloadIdentity", clientSecret: { name: "a" } }, []],
  [INFRASTRUCTURE, "GCPCluster", { credentialsRef: { name: "a", namespace: "m" } }, ["Secret/m/a"]],
  [
    CONTROL_PLANE,
    "RKE2ControlPlane",
    {
      agentConfig: { resolvConf: { name: "a" } },
      manifestsConfigMapReference: { name: "b" },
      files: [{ contentFrom: { configMap: { name: "c", key: "k" } } }],
      privateRegistriesConfig: { configs: { "registry.example.com": { authSecret: { name: "d" } } } },
      serverConfig: { etcd: { backupConfig: { s3: { endpointCAsecret: { name: "e" } } } } },
    },
    ["ConfigMap/n/a", "ConfigMap/n/b", "ConfigMap/n/c", "Secret/n/d", "Secret/n/e"],
  ],
  [CONTROL_PLANE, "K0sControlPlane", { customUserDataRef: { secretRef: { name: "a", key: "k" } } }, ["Secret/n/a"]],
  [
    INFRASTRUCTURE,
    "NimbusCluster",
    {
      trustBundle: { kind: "ConfigMap", name: "a" },
      tokenSecret: { name: "b", key: "k" },
      spareSecret: { name: "c", optional: true },
      subnet: { name: "d" },
      password: { name: "e", value: "hunter2" },
    },
    ["ConfigMap/n/a", "Secret/n/b"],
  ],
])("%s %s with %j needs %j", (apiVersion, kind, spec, needed) => {
  const [object] = trimAll([{ apiVersion, kind, metadata: { name: "x", namespace: "n" }, spec }]);
  expect(requiredReferencesOf(object).map(({ target }) => displayName(target))).toEqual(needed);
  expect(trimAll([object])).toEqual([object]);
  expect(JSON.stringify(object)).not.toMatch(/hunter2|ipmi|"key"/);
});

test("a cluster-scoped identity's Secret lies beside its provider", () => {
  const draft = buildCluster({ infrastructure: "AWS" });
  const fields = { "metadata.namespace": undefined, "spec.secretRef": "keys" };
  const identity = draft.add("AWSClusterControllerIdentity", "default", { age: 0 }, fields);
  const reader = diagnose(draft, buildProvider("infrastructure-aws")).reader("mgmt");
  expect(needsOf(reader, identity).map(({ ref }) => displayName(ref))).toEqual(["Secret/capa-system/keys"]);
});
