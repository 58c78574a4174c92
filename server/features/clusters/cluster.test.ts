import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { diagnose } from "@/lib/testing/diagnose";
import { clusterView } from "./cluster";

test("Events that differ only in a generated name share a row", () => {
  const draft = buildCluster();
  for (const name of ["bqxzt", "k2m9d", "wwvlp"])
    draft.event(
      draft.controlPlane,
      "FailedScaleUp",
      `machines "cp-${name}" is forbidden: exceeded quota: limits, requested: 1`,
      { count: 2 },
    );
  draft.event(draft.controlPlane, "FailedScaleUp", "failed to clone the template: the webhook does not answer");
  const diagnosis = diagnose(draft);
  const { events } = clusterView(diagnosis, diagnosis.clusters()[0], new Map());
  expect(events.map(({ count }) => count).sort()).toEqual([1, 6]);
});
