import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, set } from "@/lib/demo/draft";
import { bootFromImage, interruptMove } from "@/lib/demo/incidents/moves";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { diagnoseSides, diagnosisOf, evidenceText, findingsIn, cacheOf, objectsOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  function stopped(step, ago = hours(1)) {
    const source = buildCluster({ release });
    return [source, interruptMove(source, step, ago)];
  }

  test.each([
    ["creating", "source", "while copying"],
    ["copied", "source", "after copying"],
    ["deleting", "target", "while deleting"],
  ])("a move that stopped at %s is one finding, on the %s", (step, side, words) => {
    expect(diagnoseSides(...stopped(step)).findings()).toMatchObject([
      {
        rule: "move-interrupted",
        managementCluster: side,
        summary: expect.stringContaining(words),
        remedies: [{ remedy: "resume", managementCluster: side }],
      },
    ]);
  });

  test.each(["creating", "deleting"])("a move that is still %s is no finding", (step) => {
    expect(diagnoseSides(...stopped(step, minutes(1))).findings()).toEqual([]);
  });

  test("where neither side is whole, neither is offered", () => {
    const [source, target] = stopped("deleting");
    target.remove(target.worker().machine);
    expect(diagnoseSides(source, target).findings()).toMatchObject([{ rule: "move-interrupted", remedies: [] }]);
  });

  test("when the source becomes unreadable, the finding stays as it was, marked stale", () => {
    const fleet = stopped("deleting").map((draft, index) => cacheOf(["source", "target"][index], objectsOf(draft)));
    const diagnosis = diagnosisOf(fleet);
    const [open] = diagnosis.findings();
    diagnosis.invalidate(
      "source",
      fleet[0].setSyncStatus({
        ...fleet[0].syncStatus,
        state: "lost",
        problem: { cause: "unreachable", message: "", since: NOW },
      }),
    );
    diagnosis.run(NOW);
    expect(diagnosis.findings().filter(({ rule }) => rule !== "unreadable")).toMatchObject([
      { id: open.id, summary: open.summary, stale: true },
    ]);
  });

  test("one side alone is known by its signs", () => {
    const [source, target] = stopped("deleting");
    expect(findingsIn(source)).toMatchObject([
      { summary: "A move of edge-1 stopped, and left its source paused and incomplete" },
    ]);
    set(target.cluster, { "metadata.managedFields": undefined });
    expect(findingsIn(target)).toMatchObject([{ summary: "A move of edge-1 stopped, and left its target paused" }]);
  });

  test("once the target runs, the remnant is a paused copy that must stay so", () => {
    const [source] = stopped("deleting");
    expect(diagnoseSides(source, buildCluster({ release, age: hours(1) })).findings()).toMatchObject([
      { rule: "paused", managementCluster: "source", advice: expect.stringContaining("Keep it paused"), remedies: [] },
    ]);
  });

  test("the warning about the remnant opens at the moment that the target is resumed", () => {
    const [source, target] = stopped("deleting");
    const [from, to] = [cacheOf("source", objectsOf(source)), cacheOf("target", objectsOf(target))];
    const diagnosis = diagnosisOf([from, to]);
    set(target.cluster, { "spec.paused": undefined });
    for (const object of objectsOf(target)) diagnosis.invalidate("target", to.put(object));
    diagnosis.run(NOW + 1000);
    expect(diagnosis.findings().filter(({ managementCluster }) => managementCluster === "source")).toMatchObject([
      { rule: "paused", advice: expect.stringContaining("Keep it paused") },
    ]);
  });

  test("a reference that is missing on the target says that the object is still on the source", () => {
    const [source, target] = [buildCluster({ release, name: "other" }), buildCluster({ release })];
    bootFromImage(source);
    target.remove(bootFromImage(target));
    const missing = diagnoseSides(source, target)
      .findings()
      .find(({ rule }) => rule === "missing-reference");
    expect(missing.evidence[0]).toEqual({
      object: "Image/retail/node-image",
      managementCluster: "source",
      detail: "It is still in source, so a move may have left it behind",
    });
  });
});

test("a move that gave up waiting names the object that blocked it", () => {
  const draft = buildCluster();
  pauseCluster(draft, hours(1), "clusterctl");
  annotate(draft.infrastructure, "clusterctl.cluster.x-k8s.io/block-move");
  expect(findingsIn(draft).map(evidenceText)).toEqual([expect.stringContaining("block-move")]);
});
