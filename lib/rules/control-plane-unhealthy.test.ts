import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { failComponent, upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { loseNode } from "@/lib/demo/incidents/nodes";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("a component that crashes on the new Machine is the cause of the halted upgrade", () => {
    const draft = buildCluster({ release });
    upgradeControlPlane(draft, hours(2));
    failComponent(draft, draft.member(-1), "ControllerManagerPodHealthy", "CrashLoopBackOff", hours(2));
    expect(findingsIn(draft)).toMatchObject([
      {
        rule: "control-plane-unhealthy",
        summary: "A control plane Machine fails the health check of the controller manager: CrashLoopBackOff",
      },
    ]);
  });

  test("a failing etcd pod is the cause of its member's trouble", () => {
    const draft = buildCluster({ release });
    for (const type of ["EtcdPodHealthy", "EtcdMemberHealthy"])
      failComponent(draft, draft.member(), type, "down", hours(1));
    expect(rulesIn(draft)).toEqual(["control-plane-unhealthy"]);
  });

  test("a restart is no finding, and a lost Node explains its components", () => {
    const draft = buildCluster({ release });
    failComponent(draft, draft.member(), "SchedulerPodHealthy", "Error", minutes(1));
    expect(causesIn(draft)).toEqual([]);
    loseNode(draft, draft.member(), hours(1));
    expect(rulesIn(draft)).toEqual(["node-unhealthy"]);
  });
});
