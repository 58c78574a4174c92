import { expect, test } from "vitest";
import type { Severity } from "@/lib/api/vocabulary";
import { minutes, seconds } from "@/lib/kube/time";
import { observationsOfEpisode } from "./episode";
import { shorten } from "./observation";
import { differs, revise } from "./revisions";

const saying = (detail: string, severity: Severity = "warning", object = "Machine/retail/alpha") => ({
  ...{ severity, object, summary: "A Node is not healthy" },
  message: { managementCluster: "mgmt", object, detail: shorten(detail) ?? "" },
});
const opened = { id: "f", rule: "node-unhealthy", since: "1970-01-01T00:00:00Z", ...saying("first") };
const entriesOf = (finding: typeof opened) =>
  observationsOfEpisode({ managementCluster: "mgmt", namespace: "retail", name: "edge-1", openedAt: 0, finding });
const long = "the quota of this project does not allow another server of this flavor ".repeat(5);
const tail =
  "so ask an administrator to raise it before anything else can possibly be created in any region at all, or delete whichever unused volumes remain there today";

test.each([
  ["PLEG is not healthy", "container runtime is down", true],
  ["denied", "denied by the policy", true],
  ["node is Ready", "node is not Ready", true],
  ["failed (req-8f3a-11), 2 left", "failed (req-c0de-72), 14 left", false],
  ["since Mon Jun 1 10:00:00", "since Tue Jul 2 11:30:00", false],
  ["Machine edge-cp-xvbtk is down", "Machines edge-cp-qwrtz, edge-cp-7h2kd and 2 more are down", false],
  [`id 1 ${long}${tail}`, `id 1234567890123456789012345 ${long}${tail}`, false],
  [`${long}${tail}`, `denied: ${long}${tail}`, true],
])("%s, then %s, is a change: %s", (from, to, isChange) => {
  expect(differs(saying(from), saying(to))).toBe(isChange);
});

test("the name of the cited object is not wording", () => {
  expect(differs(saying("alpha is down"), saying("beta is down", "warning", "Machine/retail/beta"))).toBe(false);
});

test("a return to an earlier wording is told only once it has lasted", () => {
  const changed = revise(opened, { ...saying("second"), at: 0 });
  expect(revise(changed, { ...saying("first"), at: seconds(5) })).toBe(changed);
  expect(entriesOf(revise(changed, { ...saying("first"), at: minutes(1) })).map(({ detail }) => detail)).toEqual([
    undefined,
    "The message changed from “first” to “second”.",
    "The message changed from “second” to “first”.",
  ]);
});

test("rewordings are capped before changes of severity are, and each cap is told", () => {
  let finding = opened;
  for (let step = 0; step < 50; step++)
    finding = revise(finding, { ...saying(step % 2 ? "odd" : "even"), at: minutes(step) });
  expect(entriesOf(finding)).toHaveLength(11);
  expect(entriesOf(finding).at(-1)?.detail).toContain("only changes of severity are recorded");
  for (let step = 50; step < 100; step++)
    finding = revise(finding, { ...saying("odd", step % 2 ? "warning" : "critical"), at: minutes(step) });
  expect(entriesOf(finding)).toHaveLength(21);
  expect(entriesOf(finding).at(-1)?.detail).toBe("Further changes are not recorded.");
});
