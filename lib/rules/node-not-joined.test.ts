import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { addWorker, rewind } from "@/lib/demo/incidents/provisioning";
import { addPool, upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { addMachine } from "@/lib/demo/machine";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    [minutes(5), []],
    [hours(1), ["node-not-joined"]],
  ])("a server without a Node after %i ms gives %j", (ago, rules) => {
    const draft = buildCluster({ release });
    addWorker(draft, "node", ago);
    expect(rulesIn(draft)).toEqual(rules);
  });

  test("when no Machine has a Node, the cluster is blamed and no replacement is offered", () => {
    const draft = buildCluster({ release, members: 1, age: hours(2) });
    for (const machine of [...draft.members, ...draft.workers]) rewind(draft, machine, "node", hours(2));
    expect(findingsIn(draft)).toMatchObject([
      {
        rule: "node-not-joined",
        object: "Cluster/retail/edge-1",
        remedies: [],
        advice: expect.stringContaining("cloud controller"),
      },
    ]);
  });

  test.each([
    [4, hours(1), []],
    [2, minutes(3), []],
    [2, hours(1), ["node-not-joined MachinePool/edge-1-pool"]],
  ])("a pool of four with %i Nodes for %i ms gives %j", (nodes, ago, causes) => {
    const draft = buildCluster({ release, infrastructure: "AWS" });
    addPool(draft, { instances: 4, nodes, ago });
    expect(causesIn(draft)).toEqual(causes);
  });
});

test("a replacement is offered only where the same templates have given a Node", () => {
  const scaled = buildCluster();
  addWorker(scaled, "node", hours(1));
  expect(findingsIn(scaled)).toMatchObject([{ remedies: [{ remedy: "replace-machine" }] }]);

  const rolled = buildCluster();
  const next = upgradeWorkers(rolled, hours(1));
  for (const worker of [rolled.worker(-1), addMachine(rolled, next, { age: hours(1) })])
    rewind(rolled, worker, "node", hours(1));
  expect(findingsIn(rolled)).toMatchObject([{ rule: "node-not-joined", remedies: [] }]);
});
