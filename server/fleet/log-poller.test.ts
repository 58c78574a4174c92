import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { failInfrastructure } from "@/lib/demo/incidents/failures";
import { addWorker, awaitInfrastructure, reportError } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { Replay } from "@/lib/diagnosis/replay";
import { hours, minutes, seconds } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";
import { cacheOf, evidenceText, headlines, objectsOf } from "@/lib/testing/diagnose";
import { reconcilerError } from "@/lib/testing/providers";
import { captureFleet } from "@/server/cli/commands/snapshot";
import { withSyncedFleet } from "@/server/cli/open-fleet";
import { writeSnapshot } from "@/server/sources/dump/write-snapshot";
import { formatChange, readChange } from "@/server/sources/recording/recording-format";
import { Fleet } from "./fleet";
import { pollLogs } from "./log-poller";

// Test files share their modules, so this one loads its own, and leaves none behind that has the mock.
vi.hoisted(() => vi.resetModules());
vi.mock("node:timers/promises", () => ({ setImmediate: async () => {} }));
afterAll(() => {
  vi.doUnmock("node:timers/promises");
  vi.resetModules();
});
beforeEach(() => vi.useFakeTimers({ now: NOW }));
afterEach(() => vi.useRealTimers());

const CONFLICT = "failed to reconcile security groups: got 409 instead: SecurityGroupRuleExists";
const pass = (duration) => vi.advanceTimersByTimeAsync(duration);

function newCluster(options = {}) {
  const draft = buildCluster({ members: 0, workers: 0, age: 0, ...options });
  awaitInfrastructure(draft);
  return draft;
}

/** As controller-runtime retries: each wait is twice the last, up to 1,000 seconds. */
function retries(object, error, lasting = hours(3), from = NOW + seconds(1)) {
  const lines = [];
  for (let at = 0, wait = 5; at <= lasting; at += wait, wait = Math.min(wait * 2, seconds(1000)))
    lines.push(reconcilerError(object, error, from + at));
  return lines;
}

/** Serves the lines that have been written by now. */
async function serve(drafts, lines, { restored, hasProvider, tailLines = 5000 } = {}) {
  const objects = objectsOf(...drafts, ...(hasProvider ? [] : [buildProvider("infrastructure-openstack")]));
  const log = { problem: undefined, reads: [] };
  const source = {
    name: "mgmt",
    mode: "live",
    start(sink) {
      objects.forEach(sink.put);
      sink.report(cacheOf("mgmt", objects).syncStatus);
    },
    stop() {},
    async readLog(container, { since = 0 }) {
      log.reads.push({ container, since });
      await new Promise((resolve) => setTimeout(resolve, seconds(1)));
      if (log.problem) return { state: log.problem, message: "pods capo-controller-manager" };
      const isWanted = (at) => at >= since && at <= Date.now();
      const written = lines.filter((line) => isWanted(Date.parse(line.split(" ")[0]))).sort();
      return { state: "read", text: written.slice(-tailLines).join("\n"), isCut: false };
    },
  };
  const fleet = new Fleet([source]);
  fleet.diagnosis.restored = restored;
  onTestFinished(pollLogs(fleet, { warn: ({ err }) => expect.fail(err) }));
  onTestFinished(() => fleet.stop());
  fleet.start();
  await pass(100);
  return { fleet, log, findings: () => fleet.diagnosis.findings(), pending: () => fleet.diagnosis.pending() };
}

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    ["openstackcluster.infrastructure.cluster.x-k8s.io", "the cloud does not accept the password of user capo"],
    ["example.com/backup", "Held by the finalizer example.com/backup"],
  ])("a deletion that %s holds ends its summary in the cause", async (finalizer, cause) => {
    const draft = newCluster({ release });
    draft.remove(...draft.objects.filter((object) => object !== draft.cluster && object !== draft.infrastructure));
    for (const object of draft.objects) set(object, { "metadata.deletionTimestamp": draft.ago(0) });
    set(draft.infrastructure, { "metadata.finalizers": [finalizer] });
    const { findings } = await serve(
      [draft],
      retries(draft.infrastructure, "the cloud does not accept the password of user capo"),
    );
    await pass(minutes(31));
    expect(findings()).toMatchObject([{ summary: `The deletion of the OpenStackCluster does not finish: ${cause}` }]);
  });

  test("an error that only points to the log is replaced by what the log says", async () => {
    const draft = newCluster({ release });
    reportError(
      draft,
      draft.infrastructure,
      "NetworkReady=False/InternalError",
      "Please check controller logs for errors",
      0,
    );
    const { findings } = await serve(
      [draft],
      retries(draft.infrastructure, "the external network public does not exist"),
    );
    await pass(minutes(11));
    expect(findings()).toMatchObject([
      { summary: "The OpenStackCluster reports an error: the external network public does not exist" },
    ]);
  });

  test("a conflict that only the log repeats is pending within minutes, and opens at the rule's patience", async () => {
    const draft = newCluster({ release });
    const { findings, pending } = await serve([draft], retries(draft.infrastructure, CONFLICT));
    await pass(minutes(3));
    expect(headlines(pending())).toEqual(["cloud-conflict OpenStackCluster/edge-1"]);
    await pass(minutes(6.9));
    expect(findings()).toEqual([]);
    await pass(seconds(10));
    expect(evidenceText(findings()[0])).toBe(
      `Logged 17 times, last at 2026-06-01T12:05:28Z: Reconciler error: ${CONFLICT}`,
    );
    for (let minute = 10; minute < 90; minute++) {
      expect(headlines(findings())).toEqual(["cloud-conflict OpenStackCluster/edge-1"]);
      await pass(minutes(1));
    }
  });

  test("any other error on a server is a reconcile-error", async () => {
    const draft = buildCluster({ release });
    const { server } = addWorker(draft, "server", 0);
    const { findings } = await serve([draft], retries(server, "no flavors were found: name=m1.lrage"));
    await pass(minutes(11));
    expect(findings()).toMatchObject([
      {
        rule: "reconcile-error",
        summary: "The controller of the OpenStackServer keeps failing: no flavors were found: name=m1.lrage",
        evidence: [{ detail: expect.stringContaining("m1.lrage") }],
      },
    ]);
  });
});

test("an error that stops opens nothing, and is quoted if the wait goes on", async () => {
  const draft = newCluster();
  const { findings } = await serve([draft], retries(draft.infrastructure, CONFLICT, minutes(3)));
  for (let minute = 1; minute < 30; minute++) {
    await pass(minutes(1));
    expect(findings()).toEqual([]);
  }
  await pass(minutes(2));
  expect(findings()[0].summary).toBe(
    "The OpenStackCluster does not become ready: got 409 instead: SecurityGroupRuleExists",
  );
  expect(evidenceText(findings()[0])).toContain("SecurityGroupRuleExists");
});

test("the errors of a namesake in another namespace, or of another kind, are not this object's", async () => {
  const draft = newCluster();
  const others = [newCluster({ namespace: "media" }).infrastructure, draft.controlPlane];
  const { findings } = await serve(
    [draft],
    others.flatMap((object) => retries(object, CONFLICT)),
  );
  await pass(minutes(31));
  expect(findings()[0].summary).toBe("The OpenStackCluster does not become ready, and nothing reports an error");
  expect(evidenceText(findings()[0])).toContain("The provider has logged no error on it since 2026-06-01T12:00:01Z");
});

test("an object that a line names only under its kind is found, as Cluster API v1.14 writes it", async () => {
  const draft = newCluster();
  const lines = retries(draft.infrastructure, CONFLICT).map((line) =>
    line.replace(/namespace=.*/, 'OpenStackCluster="retail/edge-1"'),
  );
  const { findings } = await serve([draft], lines);
  await pass(minutes(11));
  expect(headlines(findings())).toEqual(["cloud-conflict OpenStackCluster/edge-1"]);
});

test("a log whose lines name no object does not show that there is no error", async () => {
  const draft = newCluster();
  const lines = retries(draft.infrastructure, CONFLICT).map((line) => line.replace(/ controllerKind=.*/, ""));
  const { findings } = await serve([draft], lines);
  await pass(minutes(31));
  expect(findings()[0].summary).toContain("the log was not read");
});

test("repeats add up over reads that each hold one line, whatever their request ids", async () => {
  const draft = newCluster({ age: hours(1) });
  const lines = [1, 2, 3].map((n) =>
    reconcilerError(
      draft.infrastructure,
      `${CONFLICT} req-${n}cc535f4-ae19-4f45-86e3-c36c0d33ff56`,
      NOW + n * seconds(1000),
    ),
  );
  const { findings } = await serve([draft], lines, { tailLines: 1 });
  await pass(minutes(52));
  expect(findings()[0].rule).toBe("cloud-conflict");
  expect(evidenceText(findings()[0])).toContain("Logged 3 times");
});

test("a new error takes the place of a conflict that has been repaired", async () => {
  const draft = newCluster();
  const later = retries(draft.infrastructure, "Quota exceeded", hours(1), NOW + minutes(25));
  const { findings } = await serve([draft], [...retries(draft.infrastructure, CONFLICT, minutes(24)), ...later]);
  await pass(minutes(40));
  expect(headlines(findings())).toEqual(["reconcile-error OpenStackCluster/edge-1"]);
});

test("a log that may not be read is said to be unread, and is asked for only every 15 minutes", async () => {
  const { findings, log } = await serve([newCluster()], []);
  log.problem = "forbidden";
  await pass(minutes(31));
  expect(findings()[0].summary).toBe(
    "The OpenStackCluster does not become ready: the reason is not in its status, and the log was not read",
  );
  expect(findings()[0].evidence.at(-2).detail).toContain("it lacks the right to get pods/log");
  expect(findings()[0].commands).toEqual([
    expect.stringMatching(/^kubectl .*logs deployment\/capo-controller-manager --namespace=capo-system/),
  ]);
  expect(log.reads).toHaveLength(2);
});

test("a finding outlasts a log that can no longer be read, and names no Pod", async () => {
  const draft = newCluster();
  const { findings, log } = await serve([draft], retries(draft.infrastructure, CONFLICT));
  await pass(minutes(12));
  log.problem = "failed";
  await pass(hours(1));
  expect(findings()[0].rule).toBe("cloud-conflict");
  expect(evidenceText(findings()[0])).toContain("The provider's log could not be read");
  expect(JSON.stringify(findings())).not.toContain("capo-");
});

test("a finding stays open across a restart, and in a plan's fresh diagnosis", async () => {
  const draft = newCluster();
  const lines = retries(draft.infrastructure, CONFLICT);
  const { fleet, findings } = await serve([draft], lines);
  await pass(minutes(12));
  const [{ id, since }] = findings();
  const fresh = fleet.diagnosisOf([cacheOf("mgmt", fleet.caches[0].all())]);
  fresh.run(Date.now());
  expect(evidenceText(fresh.findings()[0])).toContain(CONFLICT);

  const restored = { memoryOf: (unit) => fleet.diagnosis.memoryOf(unit), watchedAt: () => Date.now() };
  const restarted = await serve([draft], lines, { restored });
  expect(restarted.findings()).toMatchObject([{ id, since }]);
  await pass(seconds(5));
  expect(restarted.findings()).toEqual(findings());
});

test("nothing is read for a healthy cluster or a brief wait, and one read a minute serves every cluster", async () => {
  const healthy = await serve([buildCluster()], []);
  const drafts = ["a", "b", "c", "d", "e", "f"].map((name) => newCluster({ name }));
  const { log } = await serve(
    drafts,
    drafts.flatMap((draft) => retries(draft.infrastructure, CONFLICT)),
  );
  await pass(seconds(90));
  expect(log.reads).toEqual([]);
  await pass(minutes(10));
  expect(log.reads).toHaveLength(10);
  expect(log.reads.map(({ since }) => since > 0)).toEqual([false, ...Array(9).fill(true)]);
  expect(healthy.log.reads).toEqual([]);
});

test("at most four logs are read in a minute, and each gets its turn", async () => {
  const namespaces = ["a", "b", "c", "d", "e", "f"];
  const drafts = namespaces.flatMap((namespace) => {
    const provider = buildProvider("infrastructure-openstack", { namespace: `capo-${namespace}` });
    provider.deployment.spec.template.spec.containers[0].args.push(`--namespace=${namespace}`);
    return [newCluster({ namespace, age: hours(1) }), provider];
  });
  const { log } = await serve(drafts, [], { hasProvider: true });
  await pass(seconds(30));
  expect(log.reads).toHaveLength(4);
  await pass(minutes(1));
  expect(log.reads).toHaveLength(8);
  expect(new Set(log.reads.map(({ container }) => container.namespace)).size).toBe(6);
});

test.each([
  [CONFLICT, "Repair the error from the provider's log. The failure message is older"],
  ["failed to get subnets: filter matched no resources", "If it stays after a repair, read the provider's log"],
])("an old failure message with this in the log: %s", async (error, advice) => {
  const draft = newCluster();
  failInfrastructure(draft);
  const { findings } = await serve([draft], retries(draft.infrastructure, error));
  await pass(minutes(15));
  expect(findings()).toMatchObject([{ rule: "terminal-failure", advice: expect.stringContaining(advice) }]);
  expect(evidenceText(findings()[0])).toContain(error);
});

test("the infrastructure is blamed for its panic, and not the control plane that logs its wait", async () => {
  const draft = newCluster();
  set(draft.infrastructure, { status: { conditions: [{ type: "Paused", status: "False", reason: "NotPaused" }] } });
  const lines = [
    ...retries(draft.infrastructure, "panic: assignment to entry in nil map [recovered]"),
    ...retries(draft.controlPlane, "connection to the workload cluster is down"),
  ];
  const { findings } = await serve([draft, buildProvider("control-plane-kubeadm")], lines);
  await pass(minutes(12));
  expect(findings().map(({ summary }) => summary)).toEqual([
    "The controller of the OpenStackCluster keeps failing: panic: assignment to entry in nil map",
  ]);
});

test("a recording and a snapshot give the answer that the log gave", async () => {
  const draft = newCluster();
  const { fleet, findings } = await serve([draft], retries(draft.infrastructure, CONFLICT));
  await pass(minutes(12));
  const [cache] = fleet.caches;
  const origin = { at: Date.now(), managementCluster: "mgmt" };
  const replay = new Replay([], { rules: RULES, objectionTo });
  for (const change of [
    ...cache.all().map((object) => ({ ...origin, type: "ADDED", object })),
    { ...origin, type: "LOGS", logs: cache.logs },
  ])
    replay.apply(readChange(JSON.parse(formatChange(change)), "mgmt"));
  const summaries = findings().map(({ summary }) => summary);
  expect(summaries).toEqual([expect.stringContaining("SecurityGroupRuleExists")]);
  expect(replay.finish().map(({ finding }) => finding.summary)).toEqual(summaries);

  const captures = captureFleet(fleet, Date.now());
  vi.useRealTimers();
  const folder = await mkdtemp(join(tmpdir(), "refloat-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeSnapshot(folder, captures);
  const fromSnapshot = await withSyncedFleet({ snapshot: [folder] }, (open) => open.fleet.diagnosis.findings());
  expect(fromSnapshot.map(({ summary }) => summary)).toEqual(summaries);
});
