import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { loseNode } from "@/lib/demo/incidents/nodes";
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

describe("on EC2", () => {
  const ec2 = () => buildCluster({ infrastructure: "AWS" });

  test("a healthy cluster", () => {
    const draft = ec2();
    report(draft.infrastructure, { ready: true }, "Ready", "VpcReady", "SubnetsReady", "LoadBalancerReady");
    for (const server of serversOf(draft))
      report(server, { ready: true, instanceState: "running" }, "Ready", "InstanceReady", "SecurityGroupsReady");
    expect(verdictOn(draft)).toEqual(HEALTHY);
  });

  test("a lack of capacity is retried", () => {
    const draft = ec2();
    const error = "False/InstanceProvisionFailed/Error: failed to run instance: InsufficientInstanceCapacity";
    report(newServer(draft), {}, `Ready=${error}`, `InstanceReady=${error}`);
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error AWSMachine", "retried", expect.stringContaining("InsufficientInstanceCapacity")],
    ]);
  });

  test("a stopped instance is not said to be retried", () => {
    const draft = ec2();
    loseNode(draft, draft.worker(), LONG);
    report(
      draft.worker().infrastructure,
      { ready: false, instanceState: "stopped" },
      "InstanceReady=False/InstanceStopped/Error",
    );
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error AWSMachine", "unsaid", expect.stringContaining("InstanceStopped")],
    ]);
  });

  test("a terminated instance is final", () => {
    const draft = ec2();
    loseNode(draft, draft.worker(), LONG);
    const failureMessage = 'EC2 instance state "terminated" is unexpected';
    const status = { ready: false, instanceState: "terminated", failureReason: "UpdateError", failureMessage };
    report(draft.worker().infrastructure, status, "InstanceReady=False/InstanceTerminated/Error");
    expect(blameIn(draft)).toEqual([["terminal-failure Machine", "final", expect.stringContaining(failureMessage)]]);
  });
});

describe("on EKS", () => {
  const READY = { ready: true, initialized: true, version: "v1.33.4", externalManagedControlPlane: true };
  const AT_REST = ["EKSControlPlaneCreating=False/created/Info", "EKSControlPlaneUpdating=False/updated/Info"];

  test("a healthy cluster", () => {
    const { draft, pool } = managedCluster("AWSManaged");
    set(draft.controlPlane, { "spec.version": "v1.33" });
    report(draft.controlPlane, READY, "Ready", "EKSControlPlaneReady", "EKSAddonsConfigured", ...AT_REST);
    report(pool, { ready: true, replicas: 2 }, "Ready", "EKSNodegroupReady", "IAMNodegroupRolesReady");
    expect(verdictOn(draft)).toEqual(HEALTHY);
  });

  test("an add-on that is refused is retried", () => {
    const { draft } = managedCluster("AWSManaged");
    const error = "False/EKSAddonsConfiguredFailed/Error: InvalidParameterException: Addon version is not supported";
    report(draft.controlPlane, READY, `Ready=${error}`, `EKSAddonsConfigured=${error}`, ...AT_REST);
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error AWSManagedControlPlane", "retried", expect.stringContaining("Addon version")],
    ]);
  });

  test("a node group that could not be created", () => {
    const { draft, pool, machinePool } = managedCluster("AWSManaged", { instances: 0 });
    set(machinePool, { "spec.replicas": 2 });
    const failureMessage = "EKS nodegroup in failed CREATE_FAILED status";
    report(
      pool,
      { ready: false, failureMessage },
      "EKSNodegroupReady=False/EKSNodegroupReconciliationFailed/Error: failed to wait for nodegroup to be active",
    );
    expect(blameIn(draft)).toEqual([
      ["terminal-failure AWSManagedMachinePool", "final", expect.stringContaining(failureMessage)],
    ]);
  });
});
