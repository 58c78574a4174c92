import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { blockDrain, holdDeletion } from "@/lib/demo/incidents/deletion";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    [minutes(2), []],
    [hours(2), [{ rule: "volume-detach-blocked", remedies: [{ remedy: "skip-volume-wait" }] }]],
  ])("a wait of %i ms", (ago, findings) => {
    const draft = buildCluster({ release });
    holdDeletion(draft, draft.worker(), "volumes", ago);
    expect(findingsIn(draft)).toMatchObject(findings);
  });

  test("a long drain before it does not count against the wait", () => {
    const draft = buildCluster({ release });
    blockDrain(draft, draft.worker(), hours(5));
    holdDeletion(draft, draft.worker(), "volumes", minutes(1));
    set(draft.worker().machine, { "metadata.deletionTimestamp": draft.ago(hours(5)) });
    draft.oldConditions(draft.worker().machine, ["DrainingSucceeded"], { ago: minutes(1) });
    expect(causesIn(draft)).toEqual([]);
  });
});
