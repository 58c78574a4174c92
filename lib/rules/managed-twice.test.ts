import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { RELEASES } from "@/lib/demo/kinds";
import { hours } from "@/lib/kube/time";
import { diagnoseSides, headlines } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("two running copies on the same servers are one critical finding on the older", () => {
    const source = buildCluster({ release });
    const diagnosis = diagnoseSides(source, buildCluster({ release, age: hours(5) }));
    expect(diagnosis.findings()).toMatchObject([
      { rule: "managed-twice", severity: "critical", managementCluster: "source", remedies: [{ remedy: "pause" }] },
    ]);
    expect(diagnosis.clusters().map(({ state }) => state)).toEqual(["stuck", "stuck"]);
  });

  test("namesakes on other servers are unrelated, even behind the same private address", () => {
    const [a, b] = ["a", "b"].map((site) => buildCluster({ release, site }));
    for (const { cluster } of [a, b]) set(cluster, { "spec.controlPlaneEndpoint.host": "10.0.0.1" });
    expect(diagnoseSides(a, b).findings()).toEqual([]);
  });

  test("provider IDs that only repeat Machine names prove nothing", () => {
    const [a, b] = [buildCluster({ release }), buildCluster({ release })];
    for (const { machine } of [a, b].flatMap(({ members, workers }) => [...members, ...workers]))
      set(machine, { "spec.providerID": `docker:////${machine.metadata.name}` });
    expect(diagnoseSides(a, b).findings()).toEqual([]);
  });

  test("managed clusters have no Machines, and are matched by their endpoint", () => {
    const managed = (site) =>
      buildCluster({ release, site, infrastructure: "AWS", controlPlane: "AWSManaged", workers: 0 });
    expect(headlines(diagnoseSides(managed("a"), managed("a")).findings())).toEqual(["managed-twice Cluster/edge-1"]);
    expect(diagnoseSides(managed("a"), managed("b")).findings()).toEqual([]);
  });
});
