import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { annotate, set } from "@/lib/demo/draft";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker, exhaustQuota } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  function untouched(ago) {
    const draft = buildCluster({ release, infrastructure: "AWS" });
    const { infrastructure } = addWorker(draft, "server", ago);
    set(infrastructure, { status: undefined, "metadata.finalizers": undefined });
    return { draft, infrastructure };
  }

  test("an old object with neither status nor finalizer is the cause, and a young one is not", () => {
    const { draft, infrastructure } = untouched(hours(3));
    expect(causesIn(draft)).toEqual([`not-reconciled AWSMachine/${infrastructure.metadata.name}`]);
    expect(causesIn(untouched(minutes(2)).draft)).toEqual([]);
  });

  test.each([
    ["a pause", ({ draft }) => pauseCluster(draft, hours(3))],
    ["management from outside", ({ infrastructure }) => annotate(infrastructure, "cluster.x-k8s.io/managed-by")],
  ])("%s is ruled out first", (_, change) => {
    const built = untouched(hours(3));
    change(built);
    expect(rulesIn(built.draft)).not.toContain("not-reconciled");
  });

  test("a spec that its controller has not seen explains the rollout that does not start", () => {
    const draft = buildCluster({ release });
    set(draft.deployment, { "metadata.generation": 2, "spec.template.spec.version": "v1.34.3" });
    expect(causesIn(draft)).toEqual(["not-reconciled MachineDeployment/edge-1-workers"]);
  });

  test("a controller that withholds observedGeneration on an error is not blamed for it", () => {
    const draft = buildCluster({ release });
    set(exhaustQuota(draft, hours(1)).machine, { "metadata.generation": 2 });
    expect(rulesIn(draft)).toEqual(["infrastructure-error"]);
  });
});

test("a cluster that no controller has picked up is one finding", () => {
  const draft = buildCluster({ members: 0, workers: 0, age: hours(2) });
  draft.remove(draft.machineSet);
  for (const object of draft.objects) set(object, { status: undefined, "metadata.finalizers": undefined });
  expect(causesIn(draft)).toEqual(["not-reconciled Cluster/edge-1"]);
});

test.each(RELEASES)("what waited through a pause gets its time again after the resume, on %s", (release) => {
  const causesAfter = (ago) => {
    const draft = buildCluster({ release });
    addWorker(draft, "server", hours(9));
    set(draft.deployment, { "metadata.generation": 2 });
    pauseCluster(draft, ago);
    set(draft.cluster, { "spec.paused": false });
    draft.newConditions(draft.cluster, ["Paused=False/NotPaused"], { ago });
    return rulesIn(draft);
  };
  expect(causesAfter(minutes(1))).toEqual([]);
  expect(causesAfter(hours(1))).toEqual(["provisioning-stalled"]);
});
