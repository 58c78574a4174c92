import { describe, test, expect } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { RELEASES } from "@/lib/demo/kinds";
import { causesIn, findingsIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  function disown(version) {
    const draft = buildCluster({ release });
    draft.remove(draft.deployment);
    set(draft.machineSet, { "metadata.ownerReferences": undefined, "spec.template.spec.version": version });
    for (const { machine } of draft.workers) set(machine, { "spec.version": version });
    return draft;
  }

  test("old Machines in a MachineSet that has lost its owner are a finding", () => {
    const draft = disown("v1.32.0");
    expect(findingsIn(draft)).toMatchObject([
      {
        severity: "warning",
        summary:
          "No MachineDeployment owns MachineSet edge-1-workers-r1, so no rollout replaces its 2 Machines at v1.32.0",
      },
    ]);
    expect(stateOf(draft)).toBe("stuck");
  });

  test("one that is not behind yet is an advisory", () => {
    expect(findingsIn(disown(buildCluster({ release }).options.version))).toMatchObject([{ severity: "info" }]);
  });

  test("Machines that their MachineSet no longer selects are one finding, although every count is right", () => {
    const draft = buildCluster({ release, workers: 4 });
    set(draft.machineSet, { "spec.selector": { matchLabels: { pool: "a" } } });
    for (const { machine } of draft.workers) machine.metadata.labels.pool = "a";
    expect(causesIn(draft)).toEqual([]);

    for (const { machine } of draft.workers.slice(2)) machine.metadata.labels.pool = "b";
    expect(findingsIn(draft)).toMatchObject([
      {
        severity: "warning",
        summary: "MachineSet edge-1-workers-r1 no longer selects 2 of its Machines, so no rollout replaces them",
      },
    ]);
    expect(stateOf(draft)).toBe("stuck");
  });

  test("one that was made to stand alone is nothing", () => {
    const draft = disown("v1.32.0");
    set(draft.machineSet, { "metadata.annotations": undefined, "metadata.labels": undefined });
    expect(causesIn(draft)).toEqual([]);
  });
});
