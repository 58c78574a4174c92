import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { annotate } from "@/lib/demo/draft";
import { addHealthCheck, shortCircuit } from "@/lib/demo/incidents/health-checks";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("a health check past its limit is the cause, and names the limit", () => {
    const draft = buildCluster({ release, workers: 3 });
    shortCircuit(draft, hours(3));
    expect(causesIn(draft)).toEqual(["remediation-blocked MachineHealthCheck/edge-1-workers"]);
    expect(evidenceText(findingsIn(draft)[0])).toContain('is "40%"');
  });

  test("when every Node is down, the limit is doing its job", () => {
    const draft = buildCluster({ release });
    shortCircuit(draft, hours(3));
    for (const member of draft.members) breakNode(draft, member, hours(3), "Kubelet stopped posting node status");
    expect(causesIn(draft)).toEqual(["node-unhealthy Cluster/edge-1"]);
  });

  test("Machines that are only starting trip the limit without a finding", () => {
    const draft = buildCluster({ release });
    addWorker(draft, "node", minutes(12));
    draft.oldConditions(addHealthCheck(draft), ["RemediationAllowed=False/TooManyUnhealthy"], { ago: minutes(12) });
    expect(causesIn(draft)).toEqual([]);
  });

  test("an owner that declines is a finding, and a lingering annotation is named", () => {
    const draft = buildCluster({ release });
    const { machine } = draft.member();
    breakNode(draft, draft.member(), hours(1));
    draft.oldConditions(machine, ["OwnerRemediated=False/WaitingForRemediation"], { ago: hours(1) });
    expect(causesIn(draft)).toEqual([`remediation-blocked Machine/${machine.metadata.name}`]);
    annotate(draft.controlPlane, "controlplane.cluster.x-k8s.io/remediation-in-progress");
    expect(causesIn(draft)).toEqual(["remediation-blocked KubeadmControlPlane/edge-1-cp"]);
  });
});
