import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { annotate } from "@/lib/demo/draft";
import { holdDeletion } from "@/lib/demo/incidents/deletion";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    ["preDrain", "pre-drain", "warning"],
    ["preTerminate", "pre-terminate", "critical"],
  ])("names a %s hook and its owner, once it has waited", (stage, prefix, severity) => {
    const draft = buildCluster({ release });
    const hook = `${prefix}.delete.hook.machine.cluster.x-k8s.io/backup`;
    annotate(draft.member().machine, hook, "backup-operator");
    expect(causesIn(draft)).toEqual([]);
    holdDeletion(draft, draft.member(), stage, minutes(2));
    expect(causesIn(draft)).toEqual([]);
    holdDeletion(draft, draft.member(), stage, hours(2));
    expect(findingsIn(draft)).toMatchObject([{ rule: "hook-blocked", severity, remedies: [] }]);
    expect(findingsIn(draft)[0].evidence[0].detail).toBe(
      `Waits for the hook ${hook}, which belongs to backup-operator`,
    );
  });
});
