import { describe, test, expect } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { exhaustQuota } from "@/lib/demo/incidents/provisioning";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { findingsIn } from "@/lib/testing/diagnose";
import { healNode, removeWorker, Watch } from "@/lib/testing/watch";

const impactsIn = (draft) => findingsIn(draft).map(({ severity, impact }) => `${severity}: ${impact}`);

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    [1, 4, "warning: 3 of 4 workers up"],
    [2, 4, "critical: 2 of 4 workers up"],
    [1, 1, "critical: 0 of 1 worker up"],
  ])("%i lost of %i workers is %s", (lost, workers, impact) => {
    const draft = buildCluster({ release, workers });
    for (const worker of draft.workers.slice(0, lost)) breakNode(draft, worker, hours(1));
    expect(impactsIn(draft)).toEqual([impact]);
  });

  test("a lost member is critical, and another fault of the same cluster is not", () => {
    const draft = buildCluster({ release });
    breakNode(draft, draft.member(), hours(1));
    exhaustQuota(draft, hours(1));
    expect(impactsIn(draft)).toEqual(["critical: 2 of 3 control plane Machines up", "warning: 2 of 3 workers up"]);
  });

  test("a stuck upgrade of a cluster that serves is a warning", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, hours(1));
    expect(impactsIn(draft)).toEqual(["warning: serving; its upgrade is stuck"]);
  });

  test("an API server that does not answer is critical", () => {
    const draft = buildCluster({ release });
    loseConnection(draft, hours(1));
    expect(impactsIn(draft)).toEqual(["critical: API server unreachable"]);
  });
});

test("workers that have never come up are not lost, and those whose replacements fail are", () => {
  const build = (shortFor) => {
    const draft = buildCluster({ workers: 0, age: hours(9) });
    exhaustQuota(draft, hours(1));
    draft.newConditions(draft.deployment, ["Available=False/NotAvailable"], { ago: shortFor });
    return draft;
  };
  expect([...impactsIn(build(hours(9))), ...impactsIn(build(hours(1)))]).toEqual([
    "warning: 0 of 1 worker up",
    "critical: 0 of 1 worker up",
  ]);
});

test("a finding becomes critical once a greater loss has lasted, and not for a sibling's blip", () => {
  const draft = buildCluster({ workers: 4 });
  breakNode(draft, draft.worker(0), hours(1));
  const watch = new Watch(draft);
  const severityAfter = (time) => watch.pass(time).findings.map(({ severity }) => severity);
  breakNode(draft, draft.worker(1), 0);
  expect(severityAfter(minutes(1))).toEqual(["warning"]);
  healNode(draft, draft.worker(1));
  expect(severityAfter(minutes(5))).toEqual(["warning"]);
  breakNode(draft, draft.worker(1), 0);
  expect(severityAfter(minutes(3))).toEqual(["critical"]);
});

test("a sibling that flaps changes the severity once", () => {
  const draft = buildCluster({ workers: 4 });
  breakNode(draft, draft.worker(0), hours(1));
  const watch = new Watch(draft);
  const severities = [0, 1, 2].flatMap(() => {
    breakNode(draft, draft.worker(1), 0);
    const down = watch.pass(minutes(4)).findings[0].severity;
    healNode(draft, draft.worker(1));
    return [down, watch.pass(minutes(3)).findings[0].severity];
  });
  expect(new Set(severities)).toEqual(new Set(["critical"]));
});

test.each([
  ["a scale-up that fails loses nothing", 0, "warning: 2 of 6 workers up"],
  ["a scale-up does not hide that all workers were lost", 2, "critical: 0 of 4 workers up"],
])("%s", (_, lost, impact) => {
  const draft = buildCluster();
  const watch = new Watch(draft);
  for (const worker of draft.workers.slice(0, lost)) removeWorker(draft, worker);
  for (let added = 0; added < 4; added++) {
    exhaustQuota(draft, 0);
    watch.pass(minutes(5));
  }
  expect(watch.findings.map((finding) => `${finding.severity}: ${finding.impact}`)).toEqual([impact]);
});
