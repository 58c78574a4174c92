import { expect, test } from "vitest";
import { Machine } from "./machine";

test.each([
  ["v1.33.4", "v1.33.4", true],
  ["v1.33.4", "v1.33.4-eks-113cf36", true],
  ["v1.33.4+k0s.0", "v1.33.4+k0s", true],
  ["1.33", "v1.33.4-gke.100", true],
  ["v1.33.4", "v1.33.3+vendor1", false],
  ["v1.33.4", "v1.34.0", false],
  ["v1.34.0", "v1.34.0-rc.1", false],
  ["v1.33.4", undefined, undefined],
  [undefined, "v1.33.4", undefined],
])("a Machine of %s with the kubelet %s is at its version: %s", (version, kubeletVersion, expected) => {
  const machine = new Machine({
    apiVersion: "cluster.x-k8s.io/v1beta2",
    kind: "Machine",
    metadata: { name: "a" },
    spec: { version },
    status: { nodeInfo: { kubeletVersion } },
  });
  expect(machine.isKubeletAtVersion).toBe(expected);
});
