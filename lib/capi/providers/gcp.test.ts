import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { loseNode } from "@/lib/demo/incidents/nodes";
import { awaitInfrastructure } from "@/lib/demo/incidents/provisioning";
import { minutes } from "@/lib/kube/time";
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

describe("on Compute Engine", () => {
  function gce() {
    const draft = buildCluster({ infrastructure: "GCP" });
    report(draft.infrastructure, { ready: true });
    for (const server of serversOf(draft)) report(server, { ready: true, instanceState: "RUNNING" });
    return draft;
  }
  const FAILURE = {
    failureReason: "UpdateError",
    failureMessage: "GCPMachine instance state TERMINATED is unexpected",
  };

  test("a healthy cluster", () => {
    expect(verdictOn(gce())).toEqual(HEALTHY);
  });

  test("an error that reaches only Events", () => {
    const draft = gce();
    const server = set(newServer(draft), { status: undefined });
    const event = draft.event(
      server,
      "GCPMachineReconcile",
      "Reconcile error - googleapi: Error 403: Quota 'CPUS' exceeded",
      { ago: minutes(2), count: 30 },
    );
    set(event, { firstTimestamp: draft.ago(LONG) });
    expect(blameIn(draft)).toEqual([
      ["reconcile-error GCPMachine", "unsaid", expect.stringContaining("Quota 'CPUS' exceeded")],
    ]);
  });

  test("a preempted instance has failed", () => {
    const draft = gce();
    loseNode(draft, draft.worker(), LONG);
    report(draft.worker().infrastructure, { ready: true, instanceState: "TERMINATED", ...FAILURE });
    expect(blameIn(draft)).toEqual([["terminal-failure Machine", "final", expect.stringContaining("TERMINATED")]]);
  });

  test("once it runs again the failure is stale, and no replacement is offered", () => {
    const draft = gce();
    report(draft.worker().infrastructure, { ready: true, instanceState: "RUNNING", ...FAILURE });
    expect(verdictOn(draft).findings).toMatchObject([
      { cause: "stale-failure GCPMachine", remedies: ["clear-failure"] },
    ]);
  });
});

describe("on GKE", () => {
  const atRest = (part: string) => [
    "Ready",
    `${part}Ready`,
    `${part}Creating=False/${part}Created/Info`,
    `${part}Updating=False/${part}Updated/Info`,
  ];

  test("a healthy cluster, whose pool the cloud has scaled", () => {
    const { draft, pool, machinePool } = managedCluster("GCPManaged", { instances: 5 });
    set(machinePool, { "spec.replicas": 3 });
    report(draft.controlPlane, { ready: true, initialized: true, version: "1.33.4" }, ...atRest("GKEControlPlane"));
    report(pool, { ready: true, replicas: 5 }, ...atRest("GKEMachinePool"));
    expect(verdictOn(draft)).toEqual(HEALTHY);
  });

  test("a cluster that the cloud refuses is retried", () => {
    const { draft } = managedCluster("GCPManaged", { instances: 0 });
    awaitInfrastructure(draft);
    const error = "False/GKEControlPlaneReconciliationFailed/Error: creating cluster: Master version is unsupported";
    report(
      draft.controlPlane,
      { ready: false },
      ...["Ready", "GKEControlPlaneReady", "GKEControlPlaneCreating"].map((type) => `${type}=${error}`),
    );
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error GCPManagedControlPlane", "retried", expect.stringContaining("unsupported")],
    ]);
  });

  test("a node pool in an error state counts though Ready stays True, and is not said to be retried", () => {
    const { draft, pool } = managedCluster("GCPManaged");
    report(pool, { ready: false, replicas: 2 }, "Ready", "GKEMachinePoolReady=False/GKEMachinePoolError/Error");
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error GCPManagedMachinePool", "unsaid", expect.stringContaining("GKEMachinePoolError")],
    ]);
  });
});
