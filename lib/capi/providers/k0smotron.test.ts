import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { rewind } from "@/lib/demo/incidents/provisioning";
import { days } from "@/lib/kube/time";
import {
  blameIn,
  clusterOfMachines,
  HEALTHY,
  hostedCluster,
  LONG,
  newServer,
  report,
  retype,
  verdictOn,
} from "@/lib/testing/providers";

const UP = {
  initialization: { controlPlaneInitialized: true },
  externalManagedControlPlane: true,
  replicas: 3,
  readyReplicas: 3,
  upToDateReplicas: 3,
  version: "v1.33.4+k0s.0",
};

test("a healthy control plane of Machines that have no Nodes", () => {
  const draft = clusterOfMachines("K0s", "v1beta2");
  retype(draft, "K0sConfig", "K0sWorkerConfig");
  for (const member of draft.members) rewind(draft, member, "node", days(40));
  report(set(draft.controlPlane, { "spec.version": "v1.33.4+k0s.0" }), UP, "Available", "ScalingUp=False/NotScalingUp");
  expect(verdictOn(draft)).toEqual(HEALTHY);
});

describe("a hosted control plane", () => {
  function hosted(...lines: string[]) {
    const draft = hostedCluster("K0smotronControlPlane", "v1beta2");
    report(set(draft.controlPlane, { spec: { version: "v1.33.4-k0s.0", replicas: 3 } }), UP, "Available");
    const fields = { apiVersion: "k0smotron.io/v1beta2", kind: "Cluster" };
    const own = draft.addMember("HostedCluster", draft.name, { age: LONG, owner: draft.controlPlane }, fields);
    report(
      own,
      { replicas: 3 },
      "ControlPlaneScaling=False/ControlPlaneWithDesiredReplicas",
      "Deleting=False/NotDeleting",
      ...lines,
    );
    return draft;
  }

  test("is healthy, and k0smotron's own Cluster is not taken for another cluster", () => {
    expect(verdictOn(hosted("Available", "ControlPlaneFunctional"))).toEqual(HEALTHY);
  });

  test("that does not answer is blamed on k0smotron's own Cluster", () => {
    const draft = hosted(
      "Available=False/NotAvailable",
      "ControlPlaneFunctional=False/InternalError: failed to get namespace 'kube-system': connection refused",
    );
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error Cluster", "retried", expect.stringContaining("connection refused")],
    ]);
  });
});

describe("a RemoteMachine", () => {
  const failure = {
    failureReason: "ProvisionFailed",
    failureMessage: "failed to connect to host: ssh: handshake failed",
  };

  test.each([
    ["v1beta1", failure],
    ["v1beta2", { deprecated: { v1beta1: failure } }],
  ])("of %s is retried in spite of its failure fields", (_, status) => {
    const draft = buildCluster({ infrastructure: "Remote" });
    report(newServer(draft), status);
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error RemoteMachine", "retried", expect.stringContaining("handshake failed")],
    ]);
  });

  test("needs its SSH key", () => {
    const draft = buildCluster({ infrastructure: "Remote" });
    set(newServer(draft), { "spec.sshKeyRef.name": "ssh-key" });
    expect(blameIn(draft)).toEqual([["missing-reference Secret", "unsaid", expect.stringContaining("spec.sshKeyRef")]]);
  });
});
