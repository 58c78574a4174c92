import { describe, test, expect } from "vitest";
import { ANNOTATION } from "@/lib/capi/names";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { RELEASES } from "@/lib/demo/kinds";
import { findingsIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    [0, "2", ["critical 0 of 2 workers up"]],
    [2, "3", ["warning 2 of 3 workers up"]],
    [2, "2", []],
    [0, "0", []],
    [0, "few", []],
  ])("%i workers with a minimum of %s give %j", (workers, minimum, expected) => {
    const draft = buildCluster({ release, workers });
    set(draft.deployment, { "metadata.annotations": { [ANNOTATION.autoscalerMinSize]: minimum } });
    expect(findingsIn(draft).map(({ severity, impact }) => `${severity} ${impact}`)).toEqual(expected);
  });
});
