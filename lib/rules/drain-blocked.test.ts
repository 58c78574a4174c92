import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  const draining = (ago) => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, ago);
    blockDrain(draft, draft.worker(), ago);
    return draft;
  };
  const withTimeout = (draft, seconds) =>
    set(
      draft.worker().machine,
      draft.either({ "spec.nodeDrainTimeout": `${seconds}s` }, { "spec.deletion.nodeDrainTimeoutSeconds": seconds }),
    );

  test("an old drain is the one cause of its rollout's stall", () => {
    const draft = draining(hours(5));
    const object = `Machine/retail/${draft.worker().machine.metadata.name}`;
    expect(findingsIn(draft)).toMatchObject([
      {
        rule: "drain-blocked",
        object,
        since: "2026-06-01T07:00:00Z",
        summary:
          release === "v1.6" ? "A drain does not finish" : expect.stringMatching(/^A disruption budget blocks a drain/),
        remedies: [{ remedy: "skip-drain", object }],
      },
    ]);
  });

  test("a condition that moves with every pod does not make the drain look young", () => {
    const draft = draining(hours(5));
    draft.oldConditions(draft.worker().machine, ["DrainingSucceeded=False/DrainingFailed"], { ago: 1000 });
    expect(findingsIn(draft)).toMatchObject([{ rule: "drain-blocked", since: "2026-06-01T07:00:00Z" }]);
  });

  test("a young drain is progress", () => {
    expect(causesIn(draining(minutes(3)))).toEqual([]);
    expect(stateOf(draining(minutes(3)))).toBe("progressing");
  });

  test.each([
    [3 * 3600, []],
    [3600, ["drain-blocked"]],
    [0, ["drain-blocked"]],
  ])("after two hours, a timeout of %i s leaves %j", (seconds, rules) => {
    const draft = draining(hours(2));
    withTimeout(draft, seconds);
    expect(findingsIn(draft).map(({ rule }) => rule)).toEqual(rules);
  });

  test("a drain that was given up is over once the server is being deleted", () => {
    const draft = draining(hours(5));
    draft.worker().infrastructure.metadata.deletionTimestamp = draft.ago(1000);
    expect(causesIn(draft).join()).not.toContain("drain-blocked");
  });
});

test("a Node that has died under the drain is cited", () => {
  const draft = buildCluster();
  breakNode(draft, draft.worker(), minutes(20), "container runtime is down");
  blockDrain(draft, draft.worker(), hours(1));
  const [finding] = findingsIn(draft);
  expect([evidenceText(finding), finding.advice]).toEqual([
    expect.stringContaining("container runtime is down"),
    expect.stringContaining("The Node is not healthy"),
  ]);
});
