import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { breakNode, loseNode } from "@/lib/demo/incidents/nodes";
import { addPool } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("a worker is offered for replacement, and a member is critical and is not", () => {
    const draft = buildCluster({ release, workers: 3 });
    loseNode(draft, draft.worker(), hours(1));
    breakNode(draft, draft.member(), hours(1));
    expect(findingsIn(draft)).toMatchObject([
      { rule: "node-unhealthy", severity: "critical", remedies: [] },
      { rule: "node-unhealthy", severity: "warning", remedies: [{ remedy: "replace-machine" }] },
    ]);
  });

  test("when every Node fails alike, the cluster is blamed and no replacement is offered", () => {
    const draft = buildCluster({ release });
    for (const machine of [...draft.members, ...draft.workers])
      breakNode(draft, machine, hours(1), "cni plugin not initialized");
    expect(findingsIn(draft)).toMatchObject([
      { object: "Cluster/retail/edge-1", summary: expect.stringMatching(/^5 Nodes are not healthy: /), remedies: [] },
    ]);
  });

  test("when a whole MachineSet fails alike, its replacements would too, so none is offered", () => {
    const draft = buildCluster({ release });
    for (const machine of draft.workers) breakNode(draft, machine, hours(1));
    expect(findingsIn(draft)).toMatchObject([
      {
        summary: expect.stringMatching(/^2 Nodes are not healthy: /),
        advice: expect.stringContaining("of its MachineSet"),
        remedies: [],
      },
    ]);
  });

  test.each([
    ["some of a MachineSet", 3, 2, breakNode],
    ["the only Machine of one", 1, 1, breakNode],
    ["a whole MachineSet whose Nodes are gone", 2, 2, loseNode],
  ])("%s may be replaced", (_, workers, bad, harm) => {
    const draft = buildCluster({ release, workers });
    for (const machine of draft.workers.slice(0, bad)) harm(draft, machine, hours(1));
    expect(findingsIn(draft).flatMap(({ remedies }) => remedies)).toHaveLength(bad);
  });

  test("a reboot is no finding", () => {
    const draft = buildCluster({ release });
    breakNode(draft, draft.worker(), minutes(3));
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "progressing"]);
  });
});

test.each(RELEASES)("a pool whose Nodes have all joined and are not all Ready is named, on %s", (release) => {
  const causesAfter = (ago) => {
    const draft = buildCluster({ release, infrastructure: "AWS" });
    const pool = addPool(draft, { instances: 4, ago });
    set(pool, { [`${draft.oldStatus(pool)}.readyReplicas`]: 2 });
    draft.oldConditions(pool, ["ReplicasReady=False/WaitingForReplicasReady"], { ago });
    return causesIn(draft);
  };
  expect(causesAfter(minutes(2))).toEqual([]);
  expect(causesAfter(hours(1))).toEqual(["node-unhealthy MachinePool/edge-1-pool"]);
});

test.each(RELEASES)(
  "a pool's instances that joined and never became ready share the cluster's fault, on %s",
  (release) => {
    const draft = buildCluster({ release, infrastructure: "AWS", members: 1, workers: 0 });
    const pool = addPool(draft, { instances: 0, ago: hours(1) });
    const scaleSet = draft.objects.find(({ kind }) => kind === "AWSMachinePool");
    set(pool, { "spec.replicas": 1 });
    set(scaleSet, { "status.ready": false });
    draft.addMember(
      "AWSMachine",
      "instance-0",
      { age: hours(1), owner: scaleSet },
      { status: { ready: false, nodeRef: { name: "a" } } },
    );
    expect(causesIn(draft)).toEqual(["node-unhealthy MachinePool/edge-1-pool"]);

    breakNode(draft, draft.member(), hours(1));
    expect(findingsIn(draft)).toMatchObject([
      { rule: "node-unhealthy", advice: expect.stringContaining("network plugin") },
    ]);
  },
);
