import { describe, expect, test } from "vitest";
import { trim } from "@/lib/capi/providers";
import { demoFleet } from "@/lib/demo/fleet";
import { claimOn } from "./object";

const MARK = "hunter2";
const object = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: "a", namespace: "n" }, ...rest });
const json = (value) => JSON.parse(JSON.stringify(value));

describe("no credential gets in", () => {
  const container = { name: "m", env: [{ name: "A", value: MARK }], args: [`--token=${MARK}`, "--password", MARK] };
  test.each(
    Object.entries({
      "Secret data": object("v1", "Secret", { data: { a: MARK }, stringData: { a: MARK } }),
      "a Secret's annotation": { ...object("v1", "Secret"), metadata: { name: "a", annotations: { sum: MARK } } },
      "ConfigMap data": object("v1", "ConfigMap", { data: { a: MARK } }),
      "a bootstrap file": object("bootstrap.cluster.x-k8s.io/v1beta1", "KubeadmConfig", {
        spec: { files: [{ content: MARK }] },
      }),
      "a topology variable": object("cluster.x-k8s.io/v1beta1", "Cluster", {
        spec: { topology: { variables: [{ name: "v", value: { secretRef: MARK, keyRef: { name: MARK } } }] } },
      }),
      "an unknown provider's spec": object("infrastructure.cluster.x-k8s.io/v1", "NimbusCluster", {
        spec: { token: MARK, secret: MARK, version: { key: MARK }, authRef: { name: "auth", password: MARK } },
      }),
      "user data in a status": object("infrastructure.cluster.x-k8s.io/v1beta2", "AWSCluster", {
        status: { bastion: { userData: MARK } },
      }),
      "a Pod": object("v1", "Pod", { spec: { containers: [container] } }),
      "a Deployment": object("apps/v1", "Deployment", { spec: { template: { spec: { containers: [container] } } } }),
      "an object parked in an annotation": {
        ...object("cluster.x-k8s.io/v1beta1", "Cluster"),
        metadata: {
          name: "a",
          annotations: {
            "kubectl.kubernetes.io/last-applied-configuration": MARK,
            "cluster.x-k8s.io/conversion-data": `{"a":"${MARK}"}`,
          },
        },
      },
    }),
  )("through %s", (_, raw) => {
    expect(trim(raw).metadata.name).toBe("a");
    expect(JSON.stringify(trim(raw))).not.toContain(MARK);
  });
});

test("keeps references at any depth, and the flags that scope a controller", () => {
  const spec = {
    files: [{ path: "/a", contentFrom: { secret: { name: "s", key: "k" } } }],
    replicas: 0,
    paused: false,
  };
  expect(trim(object("bootstrap.cluster.x-k8s.io/v1beta1", "KubeadmConfig", { spec })).spec).toEqual({
    files: [{ contentFrom: { secret: { name: "s" } } }],
    replicas: 0,
    paused: false,
  });
  const args = ["--v=2", "--namespace", "team", "--leader-elect=false"];
  expect(trim(object("v1", "Pod", { spec: { containers: [{ args }] } })).spec).toEqual({
    containers: [{ args: ["--namespace", "team", "--leader-elect=false"] }],
  });
});

test("notes who set spec.paused before it drops managedFields", () => {
  const managedFields = [
    { manager: "manager", fieldsV1: { "f:status": {} } },
    { manager: "clusterctl", time: "2026-01-01T00:00:00Z", fieldsV1: { "f:spec": { "f:paused": {}, "f:other": {} } } },
  ];
  const trimmed = trim({
    apiVersion: "cluster.x-k8s.io/v1beta1",
    kind: "Cluster",
    metadata: { name: "a", managedFields },
  });
  expect(trimmed.metadata.managedFields).toHaveLength(1);
  expect(claimOn(trimmed, "paused")).toEqual({
    manager: "clusterctl",
    time: "2026-01-01T00:00:00Z",
    fieldsV1: { "f:spec": { "f:paused": {} } },
  });
});

test("trimming twice changes nothing", () => {
  const once = demoFleet(1e12).flatMap(({ objects }) => objects.map(trim));
  expect(json(json(once).map(trim))).toEqual(json(once));
});

test.each([null, 7, "text", [], {}, { kind: "Cluster", apiVersion: "v1", metadata: null }])(
  "%j is no object",
  (raw) => {
    expect(trim(raw)).toBeUndefined();
  },
);

test("a message is cut at Kubernetes' limit for a condition", () => {
  const messageOf = (length) =>
    trim(object("x.io/v1", "Thing", { status: { message: "m".repeat(length) } })).status.message;
  expect(messageOf(32_768)).toBe("m".repeat(32_768));
  expect(messageOf(100_000)).toBe(`${"m".repeat(32_767)}…`);
});
