import { expect, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { loseNode } from "@/lib/demo/incidents/nodes";
import { rewind } from "@/lib/demo/incidents/provisioning";
import { blameIn, clusterOfMachines, HEALTHY, LONG, report, verdictOn } from "@/lib/testing/providers";

const version = "v1.33.4+rke2r1";

function rke2(...health: string[]) {
  const draft = clusterOfMachines("RKE2", "v1beta2");
  const status = {
    initialization: { controlPlaneInitialized: true },
    replicas: 3,
    readyReplicas: 3,
    upToDateReplicas: 3,
    version,
  };
  const atRest = ["RollingOut", "ScalingUp", "ScalingDown", "Remediating"].map((type) => `${type}=False/Not${type}`);
  report(
    set(draft.controlPlane, { "spec.version": version }),
    status,
    "Available",
    "MachinesReady",
    ...atRest,
    ...health,
  );
  for (const { machine } of draft.members) {
    set(machine, { "spec.version": version });
    draft.newConditions(machine, ["AgentHealthy", "EtcdMemberHealthy", "NodeMetadataUpToDate"], { ago: LONG });
  }
  return draft;
}

test("a healthy cluster", () => {
  expect(verdictOn(rke2("EtcdClusterHealthy", "ControlPlaneComponentsHealthy"))).toEqual(HEALTHY);
});

test("a control plane Node without a Machine", () => {
  const error = "False/NotHealthy: * Control plane node old does not have a corresponding machine";
  const draft = rke2(`EtcdClusterHealthy=${error}`, `ControlPlaneComponentsHealthy=${error}`);
  expect(blameIn(draft)).toEqual([
    ["etcd-unhealthy RKE2ControlPlane", "unsaid", expect.stringContaining("corresponding machine")],
  ]);
});

test("a member whose Node is gone is one finding, with no remedy", () => {
  const draft = rke2("EtcdClusterHealthy=False/NotHealthy", "ControlPlaneComponentsHealthy=False/NotHealthy");
  loseNode(draft, draft.member(), LONG);
  draft.newConditions(draft.member().machine, ["AgentHealthy=False/PodFailed", "EtcdMemberHealthy=False/Healthy"], {
    ago: LONG,
    message: "Node does not exist",
  });
  expect(verdictOn(draft).findings).toMatchObject([{ cause: "node-unhealthy Machine", remedies: [] }]);
});

test("a worker that does not join is looked for in RKE2's journal", () => {
  const draft = rke2();
  rewind(draft, draft.worker(), "node", LONG);
  expect(verdictOn(draft).findings).toMatchObject([
    { cause: "node-not-joined Machine", advice: expect.stringContaining("port 9345") },
  ]);
});
