import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { fillEtcd } from "@/lib/demo/incidents/control-plane";
import { rewind } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { addMachine } from "@/lib/demo/machine";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("an alarm on every member is one finding on the control plane", () => {
    const draft = buildCluster({ release });
    fillEtcd(draft, hours(1));
    expect(findingsIn(draft)).toMatchObject([
      {
        rule: "etcd-unhealthy",
        object: "KubeadmControlPlane/retail/edge-1-cp",
        summary: "etcd has raised an alarm: Etcd member reports alarm:NOSPACE",
      },
    ]);
  });

  test("a member without a Machine explains a member that cannot join, unless that one is new", () => {
    const withJoiner = (ago) => {
      const draft = buildCluster({ release });
      rewind(draft, addMachine(draft, draft.controlPlane, { age: ago }), "node", ago);
      draft.oldConditions(draft.controlPlane, ["EtcdClusterHealthy=False/EtcdClusterUnhealthy"], {
        ago,
        message: "A member has no Machine",
      });
      return causesIn(draft);
    };
    expect(withJoiner(hours(1))).toEqual(["etcd-unhealthy KubeadmControlPlane/edge-1-cp"]);
    expect(withJoiner(minutes(2))).toEqual([]);
  });

  function uninspected(ago) {
    const draft = buildCluster({ release });
    for (const { machine } of draft.members) {
      const detail = { ago, message: "Failed to connect to etcd" };
      draft.oldConditions(machine, ["EtcdMemberHealthy=Unknown/MemberInspectionFailed"], detail);
      draft.newConditions(machine, ["EtcdMemberHealthy=Unknown/InspectionFailed"], detail);
    }
    return draft;
  }

  test("members that cannot be inspected are a finding, which does not claim that they are unhealthy", () => {
    expect(rulesIn(uninspected(minutes(5)))).toEqual([]);
    expect(findingsIn(uninspected(minutes(11)))).toMatchObject([
      {
        rule: "etcd-unhealthy",
        summary: "The control plane provider cannot inspect 3 etcd members: Failed to connect to etcd",
      },
    ]);
  });

  test("they are not, where the whole cluster is out of reach", () => {
    const draft = uninspected(hours(1));
    loseConnection(draft, hours(1));
    expect(rulesIn(draft)).toEqual(["workload-unreachable"]);
  });
});
