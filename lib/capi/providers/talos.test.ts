import { expect, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { rewind, startAfresh } from "@/lib/demo/incidents/provisioning";
import { blameIn, clusterOfMachines, HEALTHY, LONG, report, verdictOn } from "@/lib/testing/providers";

function talos(...health: string[]) {
  const draft = clusterOfMachines("Talos", "v1alpha3");
  const infrastructureTemplate = draft.ref("ExampleMachineTemplate", `${draft.name}-cp`, "v1beta1");
  set(draft.controlPlane, { spec: { version: "v1.33.4", replicas: 3, infrastructureTemplate } });
  const status = {
    ready: true,
    initialized: true,
    bootstrapped: true,
    replicas: 3,
    readyReplicas: 3,
    version: "v1.33.4",
  };
  report(draft.controlPlane, status, "Ready", "Available", "Resized", "MachinesBootstrapped", ...health);
  return draft;
}

test("a healthy cluster", () => {
  expect(verdictOn(talos("EtcdClusterHealthyCondition", "ControlPlaneComponentsHealthy"))).toEqual(HEALTHY);
});

test.each([
  ["EtcdClusterHealthyCondition=False/EtcdClusterUnhealthy", "expected to have 3 members, got 4", "etcd-unhealthy"],
  [
    "ControlPlaneComponentsHealthy=False/ControlPlaneComponentsUnhealthy",
    "Service kubelet is unhealthy",
    "control-plane-unhealthy",
  ],
])("%s counts, though Ready leaves it out", (condition, message, rule) => {
  expect(blameIn(talos(`${condition}/Warning: ${message}`))).toEqual([
    [`${rule} TalosControlPlane`, "unsaid", expect.stringContaining(message)],
  ]);
});

test("etcd is not blamed when the first servers cannot be reached", () => {
  const draft = talos();
  startAfresh(draft, "node");
  const message = "error checking etcd health: dial tcp 10.0.0.5:50000: i/o timeout";
  report(
    draft.controlPlane,
    { ready: false, replicas: 3 },
    "Available=False/WaitingForTalosBoot/Info",
    `EtcdClusterHealthyCondition=False/EtcdClusterUnhealthy/Warning: ${message}`,
  );
  expect(blameIn(draft)).toEqual([["node-not-joined TalosControlPlane", "unsaid", expect.stringContaining(message)]]);
});

test("a patch that does not apply is blamed on the config", () => {
  const draft = talos();
  rewind(draft, draft.worker(), "bootstrap", LONG);
  report(
    draft.worker().bootstrap,
    {},
    "DataSecretAvailable=False/DataSecretGenerationFailed/Error: failure applying rfc6902 patches",
  );
  expect(blameIn(draft)).toEqual([["bootstrap-stalled TalosConfig", "unsaid", expect.stringContaining("rfc6902")]]);
});

test("a worker that does not join is looked for in talosctl, not in cloud-init", () => {
  const draft = talos();
  rewind(draft, draft.worker(), "node", LONG);
  expect(verdictOn(draft).findings).toMatchObject([
    { cause: "node-not-joined Machine", advice: expect.stringContaining("talosctl dmesg") },
  ]);
});
