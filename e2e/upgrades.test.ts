import { createReadStream } from "node:fs";
import { describe, expect, test } from "vitest";
import { clusterKey } from "@/lib/api/cluster-id";
import { clusterProgress, readinessResult, type ClusterReadiness, type Upgrade } from "@/lib/api/rollouts";
import { buildCluster } from "@/lib/demo/cluster";
import { Replay } from "@/lib/diagnosis/replay";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";
import { objectsOf } from "@/lib/testing/diagnose";
import { progressOfCluster } from "@/lib/upgrades/progress";
import { describeReadiness, judgeReadiness } from "@/lib/upgrades/readiness";
import { NO_UPGRADE_HISTORY, type UpgradeRecord } from "@/lib/upgrades/record";
import { describeUpgrade, upgradeRows } from "@/lib/upgrades/upgrades";
import { readRecording } from "@/server/sources/recording/read-recording";
import { runCli } from "./harness/cli";

const checkUpgrade = (...args: string[]) => runCli(["check-upgrade", "--demo", "--to", "v1.34.3", ...args]);
const waitFor = (cluster: string, ...args: string[]) => runCli(["wait", "--demo", "--cluster", cluster, ...args]);

describe.concurrent("check-upgrade", () => {
  test.for([
    [["--cluster", "billing/invoices"], 0, /^READY +billing\/invoices in eu-north, at v1.33.4 .*\n\nNot visible to/],
    [["--cluster", "payments/vault"], 0, /^WARNINGS .*\n {2}warning .* backup-operator removes the hook/],
    [["--cluster", "payments/vault", "--strict"], 1, /0 ready, 1 with warnings, 0 unchecked, 0 blocked/],
    [["--selector", "team=billing"], 1, /^BLOCKED +billing\/orchard.*\n {2}FAILED +A disruption budget blocks a drain/],
  ] as const)("%j", async ([args, status, output]) => {
    expect(await checkUpgrade(...args)).toMatchObject({ status, stdout: expect.stringMatching(output) });
  });

  test.for([
    [["--namespace", "biling"], "No cluster matches"],
    [["--to", "latest"], "Expected a Kubernetes version"],
    [["--selector", "a b"], "is no label selector"],
    [["--cluster", "orchard"], "Expected namespace/name"],
  ] as const)("%j cannot run", async ([args, message]) => {
    expect(await checkUpgrade(...args)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  const accept = (...ids: string[]) => ids.flatMap((id) => ["--allow-unchecked", id]);
  const ALL = ["certificates", "providers", "capi-support"];
  test.for([
    [
      ["check-upgrade", "--to", "v1.34.3", ...accept("providers")],
      2,
      /add: --allow-unchecked certificates --allow-unchecked capi-support\n/,
    ],
    [["check-upgrade", "--to", "v1.34.3", ...accept(...ALL)], 0, /unchecked providers \(accepted\): /],
    [["check-upgrade", "--to", "v1.36.0", ...accept(...ALL)], 1, /skips a minor version/],
    [["check-upgrade", "--to", "v1.34.3", ...accept("secrets")], 2, /"secrets" is no check/],
    [["check-move", "--namespace", "retail"], 2, /add: --allow-unchecked source-providers-running/],
    [["check-move", "--namespace", "retail", ...accept("source-providers-running")], 0, /Ready to move/],
  ] as const)("on a dump without providers, %j exits with %i", async ([args, status, output]) => {
    const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: objectsOf(buildCluster()) });
    const result = await runCli([...args, "--snapshot", "-"], { input });
    expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(output)]);
  });

  test("its JSON is the route's", async () => {
    const { stdout } = await checkUpgrade("--output", "json");
    expect(readinessResult.parse(JSON.parse(stdout))).toEqual(JSON.parse(stdout));
  });
});

describe.concurrent("wait", () => {
  test.for([
    ["billing/invoices", [], 0, /settled: /],
    ["billing/orchard", [], 1, /stuck \(to v1.34.3, 1 of 4 Machines\)[^]*Pod billing\/ledger-db-0/],
    ["billing/invoices", ["--to", "v1.34.3", "--timeout", "1s"], 2, /not yet for v1.34.3[^]*Timed out after 1 s/],
    ["billing/none", [], 2, /No such cluster/],
    ["logistics/edge-7", [], 2, /each have logistics\/edge-7/],
  ] as const)("%s %j", async ([cluster, args, status, output]) => {
    const result = await waitFor(cluster, ...args);
    expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(output)]);
  });

  test.for([
    [["--selector", "team=billing"], 1, /billing\/orchard in \S+: stuck[^]*\d of 3 clusters settled[^]*ledger-db-0/],
    [["--cluster", "billing/invoices", "--namespace", "billing"], 0, /1 of 1 cluster settled/],
  ] as const)("%j", async ([args, status, output]) => {
    const result = await runCli(["wait", "--demo", ...args]);
    expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(output)]);
  });

  test("a healthy dump does not pass", async () => {
    const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: objectsOf(buildCluster()) });
    const { status, stdout, stderr } = await runCli(
      ["wait", "--snapshot", "-", "--cluster", "retail/edge-1", "--output", "json"],
      { input },
    );
    expect([status, clusterProgress.parse(JSON.parse(stdout)).state]).toEqual([2, "unknown"]);
    expect(stderr).toContain("A dump never changes");
  });
});

describe.concurrent("clusters", () => {
  test.for([
    [
      ["--cluster", "billing/invoices"],
      /^MANAGED-BY {3}NAMESPACE .* REASON\neu-north +billing +invoices +healthy +v1.33.4 .*\n$/,
    ],
    [
      ["--namespace", "billing", "--to", "v1.34.3"],
      /^.* NODES-DONE +REASON\n.* orchard +stalled .*A disruption budget/,
    ],
  ] as const)("%j", async ([args, output]) => {
    const result = await runCli(["clusters", "--demo", ...args]);
    expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(output) });
  });
});

test("on real controllers' upgrade: no obstacle before, never settled or failing during, and estimated within a quarter", async () => {
  const replay = new Replay([], { rules: RULES, objectionTo });
  const latest = new Map<string, UpgradeRecord>();
  const looks: { at: number; state: string; dueAt?: string; upgrade: Upgrade }[] = [];
  const file = createReadStream(`${import.meta.dirname}/recordings/healthy-upgrade.jsonl.gz`);
  let before: ClusterReadiness | undefined;
  for await (const change of readRecording(file, { defaultName: "mgmt", onWarning: expect.unreachable })) {
    replay.apply(change);
    replay.finish();
    const { diagnosis } = replay;
    const context = { diagnosis, history: { ...NO_UPGRADE_HISTORY, latest }, timeIn: () => change.at };
    const [row] = upgradeRows(context, diagnosis.clusters());
    if (!row) [before] = judgeReadiness(context, diagnosis.clusters(), "v1.34.0").map((it) => describeReadiness(it));
    if (!row) continue;
    latest.set(clusterKey(row.record), row.record);
    looks.push({
      at: change.at,
      state: progressOfCluster(context, row.summary, false).state,
      dueAt: row.summary.dueAt,
      upgrade: describeUpgrade(context, row),
    });
  }

  // The recording has no providers and no CRDs. Its class has a template that lacks a Secret, which no group uses.
  const unpassed = before?.checks
    .filter(({ result }) => result !== "passed")
    .map(({ id, result }) => `${id} ${result}`);
  expect(unpassed).toEqual(["providers not-checked", "capi-support not-checked", "surge not-checked"]);
  expect([...new Set(looks.map(({ upgrade }) => upgrade.phase))]).toEqual([
    "not-started",
    "control-plane",
    "workers",
    "done",
  ]);
  expect(looks.filter(({ state, upgrade }) => state !== "changing" && upgrade.phase !== "done")).toEqual([]);
  expect(looks.filter(({ dueAt }) => dueAt)).toEqual([]);
  const { state, upgrade } = looks.at(-1);
  expect(state).toBe("settled");
  const [start, end] = [upgrade.startedAt, upgrade.endedAt].map(Date.parse);
  const { estimate } = looks.find(({ at }) => at >= (start + end) / 2).upgrade;
  expect(Math.abs(Date.parse(estimate.expectedAt) - end)).toBeLessThan((end - start) / 4);
});
