import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { RELEASES } from "@/lib/demo/kinds";
import { annotate, set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { days, hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("a long pause is one finding, which says who paused and what waits", () => {
    const draft = buildCluster({ release });
    pauseCluster(draft, days(9), "velero");
    set(draft.deployment, { "spec.replicas": 4, "metadata.generation": 2 });
    expect(findingsIn(draft)).toMatchObject([
      { rule: "paused", since: "2026-05-23T12:00:00Z", remedies: [{ remedy: "resume" }] },
    ]);
    expect(evidenceText(findingsIn(draft)[0])).toBe("spec.paused is true, set by velero\nA change to its spec waits");
    expect(stateOf(draft)).toBe("paused");
  });

  test("a short pause is no finding, yet the cluster is not called healthy", () => {
    const draft = buildCluster({ release });
    pauseCluster(draft, minutes(2));
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "paused"]);
  });

  test("any value of the annotation pauses a child", () => {
    const draft = buildCluster({ release });
    annotate(draft.controlPlane, "cluster.x-k8s.io/paused", "false");
    expect(causesIn(draft)).toEqual(["paused KubeadmControlPlane/edge-1-cp"]);
  });

  test("a paused MachineDeployment is an advisory until it holds back a rollout", () => {
    const draft = buildCluster({ release });
    set(draft.deployment, { "spec.paused": true });
    expect(findingsIn(draft)).toMatchObject([{ rule: "paused", severity: "info" }]);
    upgradeWorkers(draft, hours(3));
    expect(findingsIn(draft)).toMatchObject([{ rule: "paused", severity: "warning" }]);
  });

  test.each([
    ["folds a drain that it froze", hours(3), ["paused"]],
    ["leaves a drain that was blocked before it", hours(9), ["drain-blocked", "paused"]],
  ])("%s", (_, drainAge, rules) => {
    const draft = buildCluster({ release });
    blockDrain(draft, draft.worker(), drainAge);
    pauseCluster(draft, hours(3));
    expect(findingsIn(draft).map(({ rule }) => rule)).toEqual(rules);
  });
});
