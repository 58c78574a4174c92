import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { RELEASES } from "@/lib/demo/kinds";
import { set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    {},
    { controlPlane: "CK8s" },
    { infrastructure: "AWS", controlPlane: "AWSManaged" },
    { infrastructure: "Nimbus", workers: 0 },
  ])("a settled cluster %j is healthy", (options) => {
    const draft = buildCluster({ release, ...options });
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "healthy"]);
  });

  test("a reason that no rule knows is still a finding, once it has lasted", () => {
    const draft = buildCluster({ release });
    draft.oldConditions(draft.cluster, ["Ready=False/Gremlins"], { ago: minutes(5), message: "They got wet" });
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "progressing"]);
    draft.oldConditions(draft.cluster, ["Ready=False/Gremlins"], { ago: hours(2), message: "They got wet" });
    expect(causesIn(draft)).toEqual(["unexplained Cluster/edge-1"]);
    expect(evidenceText(findingsIn(draft)[0])).toBe("Ready is False (Gremlins): They got wet");
  });

  test("a long rollout whose newest Machine is young is slow, not stuck", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, hours(6));
    set(draft.worker(-1).machine, { "metadata.creationTimestamp": draft.ago(minutes(4)) });
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "progressing"]);
  });

  test("a known fault does not hide an unrelated one", () => {
    const draft = buildCluster({ release });
    blockDrain(draft, draft.worker(), hours(3));
    draft.oldConditions(draft.worker(1).machine, ["Ready=False/Gremlins"], { ago: hours(2) });
    expect(findingsIn(draft).map(({ rule }) => rule)).toEqual(["drain-blocked", "unexplained"]);
  });

  test("a Cluster without a status is never healthy", () => {
    const draft = buildCluster({ release });
    set(draft.cluster, { status: undefined });
    expect(stateOf(draft)).toBe("stuck");
  });
});
