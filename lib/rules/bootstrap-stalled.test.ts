import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { addWorker, reportError, startAfresh } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("the first member's failure is the cause, and the workers that wait for it are not", () => {
    const draft = buildCluster({ release, members: 1, age: hours(1) });
    startAfresh(draft, "bootstrap");
    const { bootstrap } = draft.member();
    reportError(
      draft,
      bootstrap,
      "DataSecretAvailable=False/DataSecretGenerationFailed",
      "secret not found: audit",
      hours(1),
    );
    expect(causesIn(draft)).toEqual([`bootstrap-stalled KubeadmConfig/${bootstrap.metadata.name}`]);
    expect(evidenceText(findingsIn(draft)[0])).toContain("secret not found: audit");
  });

  test.each([
    [minutes(2), []],
    [hours(1), ["bootstrap-stalled"]],
  ])("a worker that has had its turn for %i ms gives %j", (ago, rules) => {
    const draft = buildCluster({ release });
    addWorker(draft, "bootstrap", ago);
    expect(rulesIn(draft)).toEqual(rules);
  });
});
