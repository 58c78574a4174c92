import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { addWorker, startAfresh } from "@/lib/demo/incidents/provisioning";
import { addPool } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("a server that is silent for long is blamed at the deepest object", () => {
    const draft = buildCluster({ release });
    const { server } = addWorker(draft, "server", hours(2));
    set(server, { status: undefined, "metadata.finalizers": undefined });
    expect(causesIn(draft)).toEqual([`provisioning-stalled OpenStackServer/${server.metadata.name}`]);
  });

  test("says when no Machine of the new version has joined, and which version waits behind it", () => {
    const draft = buildCluster({ release, version: "v1.32.1" });
    const { machine } = addWorker(draft, "server", hours(2));
    expect(evidenceText(findingsIn(draft)[0])).not.toContain("has joined at");

    set(machine, { "spec.version": "v1.33.99" });
    set(draft.deployment, { "spec.template.spec.version": "v1.33.99" });
    set(draft.cluster, { "spec.topology.version": "v1.33.2" });
    expect(evidenceText(findingsIn(draft)[0])).toContain(
      "No Machine of edge-1-workers has joined at v1.33.99 yet, only at v1.32.1. The topology asks for v1.33.2",
    );
  });

  test.each([
    ["OpenStack", minutes(10), "progressing"],
    ["OpenStack", hours(1), "stuck"],
    ["Metal3", hours(1), "progressing"],
    ["Metal3", hours(3), "stuck"],
  ])("a server of %s after %i ms leaves the cluster %s", (infrastructure, ago, state) => {
    const draft = buildCluster({ release, infrastructure });
    addWorker(draft, "server", ago);
    expect(stateOf(draft)).toBe(state);
  });

  test("a cluster's infrastructure that never comes up is the one cause", () => {
    const draft = buildCluster({ release, members: 1, age: hours(1) });
    startAfresh(draft, "bootstrap");
    set(draft.cluster, { [draft.either("status.infrastructureReady", "status.initialization")]: undefined });
    set(draft.infrastructure, { "status.ready": false });
    expect(causesIn(draft)).toEqual(["provisioning-stalled OpenStackCluster/edge-1"]);
  });

  test("a new cluster a few minutes in is only progressing", () => {
    const draft = buildCluster({ release, members: 1, age: minutes(4) });
    startAfresh(draft, "server");
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "progressing"]);
  });
});

test("a managed pool needs no bootstrap data, and names none", () => {
  const draft = buildCluster({ infrastructure: "AWS", controlPlane: "AWSManaged" });
  const pool = addPool(draft, { instances: 0, ago: hours(2) });
  set(pool, { "spec.replicas": 3, "spec.template.spec.bootstrap.dataSecretName": "" });
  set(draft.find("AWSMachinePool", "edge-1-pool"), { "status.ready": false });
  expect(causesIn(draft)).toEqual(["provisioning-stalled AWSMachinePool/edge-1-pool"]);
});
