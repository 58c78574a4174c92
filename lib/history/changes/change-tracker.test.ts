import fc from "fast-check";
import { expect, test } from "vitest";
import { describeChange } from "@/lib/api/finding-words";
import { trim } from "@/lib/capi/providers";
import { NOW } from "@/lib/demo/cluster";
import { minutes, timestamp } from "@/lib/kube/time";
import { ChangeTracker } from "./change-tracker";

const CAPI = "cluster.x-k8s.io/v1beta2";
const wrote = (manager, minute, spec, more = {}) => ({
  manager,
  time: timestamp(NOW + minutes(minute)),
  fieldsV1: { "f:spec": spec },
  ...more,
});

/** Feeds versions of one object a minute apart, each `[spec, managedFields, overrides]`, and gives the changes. */
function changesOf(kind, ...versions) {
  const tracker = new ChangeTracker("mgmt");
  return versions.flatMap(([spec, managedFields = [], { metadata, ...rest } = {}], index) => {
    const raw = { apiVersion: CAPI, kind, spec, ...rest };
    raw.metadata = { name: "web", namespace: "shop", uid: "1", generation: index + 1, managedFields, ...metadata };
    return tracker.put(trim(structuredClone(raw)), raw, NOW + minutes(index));
  });
}

test("an allowed field has its values, its manager and the manager's time", () => {
  const owns = { "f:topology": { "f:version": {} } };
  const changes = changesOf(
    "Cluster",
    [{ topology: { version: "v1.33.0" } }, [wrote("argocd-controller", -60, owns)]],
    [{ topology: { version: "v1.34.0" } }, [wrote("argocd-controller", -60, {}), wrote("kubectl-patch", 0.5, owns)]],
  );
  expect(changes).toEqual([
    {
      id: expect.any(String),
      at: "2026-06-01T12:00:30Z",
      managementCluster: "mgmt",
      object: "Cluster/shop/web",
      cluster: "shop/web",
      operation: "update",
      manager: "kubectl-patch",
      fields: [{ field: "spec.topology.version", from: "v1.33.0", to: "v1.34.0" }],
    },
  ]);
});

test("a field outside the allow-list is recorded as changed, whatever its values", () => {
  const places = [
    (secret) => ({ patches: [{ name: secret, definitions: [{ value: secret }] }] }),
    (secret) => ({ topology: { variables: [{ name: secret, value: { [secret]: secret } }] } }),
    (secret) => ({ template: { spec: { files: [{ path: "/a", content: secret }], token: secret } } }),
    (secret) => ({ users: [{ name: secret, passwdFrom: { secret: { name: "users" } } }] }),
    (secret) => ({ env: { [secret]: secret } }),
  ];
  fc.assert(
    fc.property(fc.constantFrom(...places), fc.string(), (place, text) => {
      const changes = changesOf("ClusterClass", [place(`hunter2${text}`)], [place(`hunter3${text}`)]);
      expect(changes).toHaveLength(1);
      for (const field of changes[0].fields) expect(field).toEqual({ field: expect.any(String), valuesWithheld: true });
      expect(JSON.stringify(changes)).not.toContain("hunter");
    }),
    { seed: 17, numRuns: 50 },
  );
});

test("a list's items are told apart by name, so their order is no change, and each has its own manager", () => {
  const spec = (...groups) => ({ topology: { workers: { machineDeployments: groups } } });
  const owns = (name) => ({
    "f:topology": { "f:workers": { "f:machineDeployments": { [`k:{"name":"${name}"}`]: { "f:replicas": {} } } } },
  });
  const [small, large] = [1, 5].map((replicas) => (name) => ({ name, replicas }));
  const changes = changesOf(
    "Cluster",
    [spec(small("a"), small("b"))],
    [spec(small("b"), small("a"))],
    [spec(large("b"), large("a")), [wrote("flux", 1.5, owns("a")), wrote("autoscaler", 1.8, owns("b"))]],
  );
  expect(changes.map(describeChange)).toEqual([
    "autoscaler changed Cluster/web spec.topology.workers.machineDeployments[b].replicas",
    "flux changed Cluster/web spec.topology.workers.machineDeployments[a].replicas",
  ]);
});

test("a write through the scale subresource has a manager, and the time at which it was seen", () => {
  const scaled = wrote("cluster-autoscaler", 0, { "f:replicas": {} }, { subresource: "scale", time: undefined });
  expect(changesOf("MachineDeployment", [{ replicas: 2 }], [{ replicas: 3 }, [scaled]])).toMatchObject([
    { manager: "cluster-autoscaler", at: "2026-06-01T12:01:00Z", atIsUpperBound: true },
  ]);
});

test("a removal is not blamed on the manager that wrote before it, nor on one that writes status", () => {
  const managers = [wrote("argocd-controller", -60, { "f:patches": {} })];
  const status = wrote("manager", 1, { "f:patches": {} }, { subresource: "status" });
  const changes = changesOf(
    "ClusterClass",
    [{ patches: [{ name: "a" }, { name: "b" }] }, managers],
    [{ patches: [{ name: "a" }] }, [...managers, status]],
  );
  expect(changes.map(describeChange)).toEqual(["ClusterClass/web spec.patches changed"]);
  expect(changes[0].at).toBe("2026-06-01T12:01:00Z");
});

test.each([
  ["a Machine", "Machine", { version: "v1.34.0" }, {}],
  ["another API version", "Cluster", { paused: true }, { apiVersion: "cluster.x-k8s.io/v1beta1" }],
  ["a namesake made later", "Cluster", { paused: true }, { metadata: { uid: "2" } }],
  ["what controllers fill in", "Cluster", { controlPlaneEndpoint: { host: "a" }, controlPlaneRef: { name: "b" } }, {}],
  ["a pool's servers", "MachinePool", { providerIDList: ["cloud:///1"] }, {}],
])("%s is no change", (_, kind, spec, overrides) => {
  expect(changesOf(kind, [{}], [spec, [], overrides])).toEqual([]);
});

test("a provider's version is followed across the deletion by which clusterctl upgrades it", () => {
  const tracker = new ChangeTracker("mgmt");
  const [before, after] = ["v1.13.5", "v1.14.0"].map((version) => ({
    apiVersion: "clusterctl.cluster.x-k8s.io/v1alpha3",
    kind: "Provider",
    metadata: { name: "cluster-api", namespace: "capi-system", uid: version, generation: 1 },
    version,
  }));
  expect([tracker.put(trim(before), before, NOW), tracker.remove(trim(before), NOW)]).toEqual([[], []]);
  expect(tracker.put(trim(after), after, NOW)).toMatchObject([
    { object: "Provider/capi-system/cluster-api", fields: [{ field: "version", from: "v1.13.5", to: "v1.14.0" }] },
  ]);
});
