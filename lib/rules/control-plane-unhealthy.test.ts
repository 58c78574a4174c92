import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { failComponent, upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { loseNode } from "@/lib/demo/incidents/nodes";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes, seconds } from "@/lib/kube/time";
import { causesIn, findingsIn, rulesIn } from "@/lib/testing/diagnose";
import { Watch } from "@/lib/testing/watch";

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

test("a component that keeps failing its readiness probe for under a minute adds up to a finding", () => {
  const draft = buildCluster();
  const watch = new Watch(draft);
  const report = (condition) => draft.newConditions(draft.member().machine, [condition], { ago: 0 });
  for (let spell = 0; spell < 20; spell++) {
    report("SchedulerPodHealthy=False/Provisioning");
    watch.pass(seconds(45));
    report("SchedulerPodHealthy=True/Running");
    watch.pass(seconds(15));
  }
  expect(watch.findings).toMatchObject([{ rule: "control-plane-unhealthy" }]);
});
