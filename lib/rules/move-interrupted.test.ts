import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, set } from "@/lib/demo/draft";
import { bootFromImage, interruptMove } from "@/lib/demo/incidents/moves";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { diagnoseSides, diagnosisOf, evidenceText, findingsIn, cacheOf, objectsOf } from "@/lib/testing/diagnose";
import { failReads, recoverMove } from "@/lib/testing/moves";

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

  test("objects that were never read are not taken for copied", () => {
    const [source, target] = stopped("copied");
    const unread = cacheOf(
      "target",
      objectsOf(target).filter(({ kind }) => kind !== "OpenStackServer"),
    );
    failReads(unread, { kind: "OpenStackServer" });
    const finding = diagnosisOf([cacheOf("source", objectsOf(source)), unread])
      .findings()
      .find(({ rule }) => rule === "move-interrupted");
    expect(finding).toMatchObject({
      summary: "A move of edge-1 stopped at an unknown step; both sides are paused",
      advice: expect.stringContaining("cannot compare them"),
      remedies: [],
    });
    expect(finding.evidence[0].detail).toMatch(/holds \d+ of \d+ objects, and cannot be checked for OpenStackServer/);
  });

  test("Secrets that cannot be seen are left to the operator", () => {
    const [source, target] = stopped("copied");
    target.remove(...target.objects.filter(({ kind }) => kind === "Secret"));
    expect(diagnoseSides(source, target).findings()).toMatchObject([
      { advice: expect.stringContaining("cannot see the Secrets"), remedies: [{ remedy: "resume" }] },
    ]);
  });

  test.each(["creating", "deleting"])("after recovery from %s, a pause of the live side is only a pause", (step) => {
    const { live, leftover } = recoverMove(release, step);
    pauseCluster(live, minutes(40));
    const findings = diagnoseSides(live, leftover).findings();
    expect(findings.toSorted((a, b) => a.managementCluster.localeCompare(b.managementCluster))).toMatchObject([
      { rule: "paused", summary: expect.stringContaining("is paused, so"), remedies: [{ remedy: "resume" }] },
      { rule: "paused", summary: expect.stringContaining("has since run elsewhere"), remedies: [] },
    ]);
  });

  test("a partial copy that was resumed by mistake, and paused again, does not become the live side", () => {
    const [source, target] = stopped("creating", hours(2));
    set(target.cluster, { "status.phase": "Provisioning" });
    pauseCluster(target, hours(1));
    expect(diagnoseSides(source, target).findings()).toMatchObject([
      { rule: "move-interrupted", remedies: [{ remedy: "resume", managementCluster: "source" }] },
    ]);
  });

  test("a move that is run again over a partial copy is a move", () => {
    const [source, target] = stopped("creating", hours(2));
    pauseCluster(source, hours(1), "clusterctl");
    expect(diagnoseSides(source, target).findings()).toMatchObject([{ rule: "move-interrupted" }]);
  });

  test("one side alone is known by its signs", () => {
    const [source, target] = stopped("deleting");
    expect(findingsIn(source)).toMatchObject([
      { summary: "A move of edge-1 stopped, and left its source paused and incomplete", remedies: [] },
    ]);
    set(target.cluster, { "metadata.managedFields": undefined });
    expect(findingsIn(target)).toMatchObject([{ summary: "A move of edge-1 stopped, and left its target paused" }]);
  });

  test("once the target runs, the leftover is a paused copy that must stay so", () => {
    const [source] = stopped("deleting");
    expect(diagnoseSides(source, buildCluster({ release, age: hours(1) })).findings()).toMatchObject([
      { rule: "paused", managementCluster: "source", advice: expect.stringContaining("Keep it paused"), remedies: [] },
    ]);
  });

  test("the warning about the leftover opens at the moment that the target is resumed", () => {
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
