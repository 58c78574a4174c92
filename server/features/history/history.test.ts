import { pino } from "pino";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { timelineResult } from "@/lib/api/changes";
import { syncStatusOfDump } from "@/lib/capi/cache/dump-sync-status";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { expireCertificates } from "@/lib/demo/incidents/control-plane";
import { loseServer } from "@/lib/demo/incidents/failures";
import { RELEASES } from "@/lib/demo/kinds";
import { addMachine } from "@/lib/demo/machine";
import { refTo } from "@/lib/kube/identity";
import { days, hours, minutes, seconds, timestamp } from "@/lib/kube/time";
import { compile } from "@/lib/rules/custom/compile";
import { objectsOf, trimAll } from "@/lib/testing/diagnose";
import { operatorOfEverything } from "@/server/auth/caller";
import { Fleet } from "@/server/fleet/fleet";
import { openStore, type Store } from "@/server/store/store";
import { inBatches } from "@/server/store/table";
import { startHistory } from "./history";
import { readTimeline } from "./read-timeline";
import { Episodes } from "./tables/episodes";
import { Observations } from "./tables/observations";

const EDGE = { managementCluster: "mgmt", namespace: "retail", name: "edge-1" };
const LOST = { state: "lost", problem: { cause: "unreachable", message: "connection refused", since: NOW } };

let store: Store;
beforeEach(async () => {
  vi.useFakeTimers({ now: NOW, toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  store = await openStore();
});
afterEach(() => void vi.useRealTimers());

async function aMoment() {
  for (let round = 0; round < 2; round++) {
    await vi.advanceTimersByTimeAsync(seconds(1));
    for (let turn = 0; turn < 10; turn++) await new Promise(setImmediate);
  }
}

/** A Refloat on the shared database, whose management cluster is still connecting. */
async function startRefloat(retention = days(90), settings = {}) {
  let sink;
  const fleet = new Fleet([{ name: "mgmt", mode: "live", start: (given) => (sink = given), stop() {} }], settings);
  const history = await startHistory({ fleet, store, log: pino({ level: "warn" }), retention });
  fleet.start();
  const stop = () => history.stop().then(() => fleet.stop());
  onTestFinished(stop);
  const read = async (query = {}) =>
    timelineResult.parse(
      await readTimeline({ fleet, store }, operatorOfEverything("ana").scope, { ...EDGE, limit: 500, ...query }),
    );
  return {
    ...{ fleet, sink, stop, read },
    async see(draft: ClusterDraft, syncStatus = {}) {
      const objects = structuredClone(objectsOf(draft));
      for (const object of objects) sink.put(object);
      sink.report({ ...syncStatusOfDump(objects), ...syncStatus });
      await aMoment();
    },
    lines: async (type: string) =>
      (await read({ type })).entries.map(({ summary, detail }) => [summary, detail].filter(Boolean).join(" | ")),
  };
}

function broken() {
  const draft = buildCluster();
  loseServer(draft, draft.worker(), hours(2));
  return draft;
}

test("a replica closes the episode that another opened and did not live to close", async () => {
  const [dying, surviving] = [await startRefloat(), await startRefloat()];
  await surviving.see(buildCluster());
  await dying.see(broken());
  await dying.stop();
  expect(await store.table(Episodes).stillOpen()).toHaveLength(1);
  for (let minute = 0; minute < 3; minute++) {
    await vi.advanceTimersByTimeAsync(minutes(1));
    await aMoment();
  }
  expect(await store.table(Episodes).stillOpen()).toEqual([]);
});

describe("a replica that trails another", () => {
  /** Each step says which replica looks, and whether it sees the fault. */
  async function episodesAfter(steps: string) {
    const replicas = { ahead: await startRefloat(), behind: await startRefloat() };
    for (const replica of Object.values(replicas)) await replica.see(buildCluster());
    for (const step of steps.split(", ")) {
      const [name, state] = step.split(" ");
      await replicas[name].see(state === "broken" ? broken() : buildCluster());
    }
    const episodes = await store.table(Episodes).newest(EDGE, Date.now(), 10);
    return episodes.map(({ closed }) => (closed ? "closed" : "open"));
  }

  test.each([
    ["records no fault twice", "ahead broken, ahead well, behind broken", ["closed"]],
    ["also once it has caught up", "ahead broken, ahead well, behind broken, behind well", ["closed"]],
    [
      "does not close its return",
      "ahead broken, behind broken, ahead well, ahead broken, behind well",
      ["open", "closed"],
    ],
    [
      "records a return that it sees first",
      "ahead broken, ahead well, behind broken, behind well, behind broken",
      ["open", "closed"],
    ],
  ])("%s", async (_, steps, expected) => {
    expect(await episodesAfter(steps)).toEqual(expected);
  });

  test("opens an episode after all if the fault stays", async () => {
    await episodesAfter("ahead broken, ahead well, behind broken");
    for (let minute = 0; minute < 2; minute++) {
      await vi.advanceTimersByTimeAsync(minutes(1));
      await aMoment();
    }
    expect(await store.table(Episodes).stillOpen()).toHaveLength(1);
  });
});

describe.each(RELEASES)("%s", (release) => {
  test("a condition's changes outlive it, and a new message is none", async () => {
    const draft = buildCluster({ release });
    const refloat = await startRefloat();
    await refloat.see(draft);
    const before = await refloat.lines("condition");
    for (const [condition, ago, message] of [
      ["Quota=False/Exceeded", 9, "request 1"],
      ["Quota=False/Exceeded", 8, "request 2"],
      ["Quota=False/Exceeded", 7, "request 3"],
      ["Quota", 6, undefined],
    ]) {
      draft.oldConditions(draft.cluster, [condition], { ago: minutes(ago), message });
      await refloat.see(draft);
    }
    expect(await refloat.lines("condition")).toEqual([
      "Quota is True",
      "Quota is False (Exceeded) | request 1",
      ...before,
    ]);
  });

  test("a Machine and its Warning are told once, also by two replicas, and after they are gone", async () => {
    const draft = buildCluster({ release, members: 1, workers: 0 });
    const replicas = [await startRefloat(), await startRefloat()];
    for (const replica of replicas) await replica.see(draft);
    const { machine } = addMachine(draft, draft.machineSet, { age: minutes(1) });
    const event = draft.event(machine, "FailedCreate", "quota exceeded", { count: 3 });
    for (const replica of replicas) await replica.see(draft);
    expect(await replicas[0].lines("event")).toEqual(["FailedCreate, 3 times | quota exceeded"]);

    for (const { sink } of replicas) for (const object of trimAll([event, machine])) sink.remove(refTo(object));
    await aMoment();
    expect(await replicas[1].lines("event")).toEqual(["FailedCreate, 3 times | quota exceeded"]);
    const { entries } = await replicas[1].read({ type: "lifecycle" });
    const own = entries.filter(({ object }) => object.endsWith(machine.metadata.name));
    expect(own.map(({ summary }) => summary)).toEqual(["Machine is gone", "Machine created"]);
  });
});

test("a finding opens and closes once, whichever replica sees it", async () => {
  const replicas = [await startRefloat(), await startRefloat()];
  for (const draft of [buildCluster(), broken(), buildCluster()])
    for (const replica of replicas) await replica.see(draft);
  expect(await replicas[0].lines("finding")).toEqual([
    expect.stringMatching(/^Closed: .* \| It closed 2 h after the fault began\.$/),
    expect.stringMatching(/^Opened: /),
  ]);
});

test("the episode of a rule that has left the config can still be read, and does not claim a repair", async () => {
  const match = { group: "cluster.x-k8s.io", kind: "Machine", field: { path: "status.phase" } };
  const rule = { id: "custom-a", match, patience: 0, severity: "warning", summary: "Ours", advice: "Ask us." };
  const first = await startRefloat(days(90), { rules: compile(rule) });
  await first.see(buildCluster({ members: 1, workers: 0 }));
  await first.stop();
  const second = await startRefloat();
  await second.see(buildCluster({ members: 1, workers: 0 }));
  expect(await second.lines("finding")).toEqual([
    "Closed: Ours | Its rule was turned off or removed. The fault may remain.",
    expect.stringMatching(/^Opened: Ours/),
  ]);
});

test("a restart changes nothing about a finding that is still there", async () => {
  const first = await startRefloat();
  await first.see(broken());
  const before = await first.read();
  await first.stop();

  const second = await startRefloat();
  await aMoment();
  expect(await second.lines("finding")).toEqual([expect.stringMatching(/^Opened: /)]);
  await second.see(broken());
  expect(await second.read()).toEqual(before);
});

test("one that went while Refloat was down is closed, but only once the cluster can be read", async () => {
  const first = await startRefloat();
  await first.see(broken());
  const [opened] = await first.lines("finding");
  await first.stop();

  const second = await startRefloat();
  second.sink.report({ kinds: [], ...LOST });
  await aMoment();
  expect(await second.lines("finding")).toEqual([opened]);
  await second.see(buildCluster());
  expect(await second.lines("finding")).toEqual([expect.stringContaining("while Refloat was not watching"), opened]);
});

describe("a finding that changes while it is open", () => {
  function blocked(message: string) {
    const draft = buildCluster();
    draft.oldConditions(draft.cluster, ["TopologyReconciled=False/ReconcileFailed"], { ago: hours(1), message });
    return draft;
  }
  const SUMMARY = "The cluster's topology cannot be applied";
  const cited = (message: string) => `“TopologyReconciled is False (ReconcileFailed): ${message}”`;
  const reworded = (from: string, to: string) =>
    `Reworded: ${SUMMARY}: ${to} | The message changed from ${cited(from)} to ${cited(to)}.`;

  test("is told once by two replicas, one of which trails, and not again after a restart", async () => {
    const [first, second] = [await startRefloat(), await startRefloat()];
    for (const replica of [first, second]) await replica.see(blocked("denied"));
    for (const replica of [first, second])
      for (const message of ["timed out, request 1", "timed out, request 2", "refused"])
        await replica.see(blocked(message));
    for (const replica of [first, second]) await replica.stop();
    const third = await startRefloat();
    await third.see(blocked("refused"));
    expect(await third.lines("finding")).toEqual([
      reworded("timed out, request 1", "refused"),
      reworded("denied", "timed out, request 1"),
      `Opened: ${SUMMARY}: denied`,
    ]);
  });

  test("tells nothing while it is stale, and then that the time is not known", async () => {
    const refloat = await startRefloat();
    await refloat.see(blocked("denied"));
    await refloat.see(blocked("denied"), LOST);
    await refloat.see(blocked("refused"), LOST);
    const changes = async () => (await refloat.lines("finding")).filter((line) => line.startsWith("Reworded"));
    expect(await changes()).toEqual([]);
    await refloat.see(blocked("refused"));
    expect(await changes()).toEqual([expect.stringMatching(/refused”\. It changed while Refloat was not watching/)]);
  });

  test("tells a new severity, and closes with its last summary", async () => {
    const refloat = await startRefloat();
    for (const within of [20, 3, 2, 300]) {
      const draft = buildCluster();
      expireCertificates(draft, days(within));
      await refloat.see(draft);
    }
    expect((await refloat.read({ type: "finding" })).entries).toMatchObject([
      { tone: "info", summary: "Closed: The certificates of edge-1-cp expire on 2026-06-03" },
      {
        tone: "critical",
        summary: "Changed from warning to critical: The certificates of edge-1-cp expire on 2026-06-04",
      },
      { tone: "warning", summary: "Opened: The certificates of edge-1-cp expire on 2026-06-21" },
    ]);
  });

  test("does not tell of a change of its first message, if an earlier release stored it without one", async () => {
    const first = await startRefloat();
    await first.see(blocked("denied"));
    await first.stop();
    const [episode] = await store.table(Episodes).stillOpen();
    await store.table(Episodes).update(episode, (kept) => ({ ...kept, message: undefined }));
    const second = await startRefloat();
    for (const message of ["timed out", "refused"]) await second.see(blocked(message));
    expect(await second.lines("finding")).toEqual([
      reworded("timed out", "refused"),
      expect.stringMatching(/^Reworded: .*timed out \| It read/),
      `Opened: ${SUMMARY}: denied`,
    ]);
  });
});

test("a finding whose start is only a bound opens when Refloat first sees it", async () => {
  const refloat = await startRefloat();
  const { diagnosis } = refloat.fleet;
  const findings = diagnosis.findings.bind(diagnosis);
  vi.spyOn(diagnosis, "findings").mockImplementation(() =>
    findings().map((finding) => ({ ...finding, sinceIsLowerBound: true })),
  );
  for (const draft of [broken(), buildCluster()]) await refloat.see(draft);
  const [closed, opened] = (await refloat.read({ type: "finding" })).entries;
  expect(closed.detail).toBe("It closed at most 2 h after the fault began.");
  expect(opened.detail).toBe("Refloat first reported it at this time. The fault began at most 2 h earlier.");
  expect(Date.parse(opened.at)).toBeGreaterThanOrEqual(NOW);
});

test("a young Machine's start is routine, and its later trouble and recovery are not", async () => {
  const draft = buildCluster({ release: "v1.13" });
  const { machine } = addMachine(draft, draft.machineSet, { age: minutes(10) });
  const refloat = await startRefloat();
  for (const [index, state] of ["=False/Starting", "", "=Unknown/Silent", "=False/Down", ""].entries()) {
    draft.newConditions(machine, [`AgentHealthy${state}`], { ago: minutes(9 - index) });
    await refloat.see(draft);
  }
  const told = async (routine?: string) =>
    (await refloat.read({ routine })).entries.map(({ summary }) => summary).filter((line) => line.startsWith("Agent"));
  const trouble = ["AgentHealthy is True", "AgentHealthy is False (Down)", "AgentHealthy is Unknown (Silent)"];
  expect(await told("hide")).toEqual(trouble);
  expect(await told()).toEqual([...trouble, "AgentHealthy is True", "AgentHealthy is False (Starting)"]);
});

test("pages are full however many routine changes lie between their entries", async () => {
  const refloat = await startRefloat();
  const rows = Array.from({ length: 7500 }, (_, index) => ({
    place: EDGE,
    ...{ id: `row-${index}`, at: NOW - seconds(index), type: "condition", tone: "info" },
    ...{
      object: `Machine/retail/m-${index % 100}`,
      summary: `Row ${index}`,
      routine: index % 2500 === 2499 ? undefined : true,
    },
  }));
  await inBatches(rows, (batch) => store.table(Observations).add(batch));
  const first = await refloat.read({ routine: "hide", limit: 2 });
  const second = await refloat.read({ routine: "hide", limit: 2, cursor: first.nextCursor });
  expect([first, second].map(({ entries }) => entries.map(({ id }) => id))).toEqual([
    ["row-2499", "row-4999"],
    ["row-7499"],
  ]);
  expect(second.nextCursor).toBeUndefined();
});

test("a stale finding stays open", async () => {
  const refloat = await startRefloat();
  await refloat.see(broken());
  await refloat.see(broken(), LOST);
  expect((await refloat.lines("finding")).filter((line) => line.startsWith("Closed"))).toEqual([]);
});

test("retention prunes what has closed, and keeps what is open", async () => {
  const first = await startRefloat();
  for (const draft of [broken(), buildCluster(), broken()]) await first.see(draft);
  expect(await first.lines("finding")).toHaveLength(3);
  await first.stop();

  vi.setSystemTime(NOW + days(8));
  const second = await startRefloat(days(7));
  await aMoment();
  expect((await second.read()).entries.map(({ summary }) => summary)).toEqual([expect.stringMatching(/^Opened: /)]);
});

test("cursors walk the timeline once, and a foreign one is refused", async () => {
  const refloat = await startRefloat();
  await refloat.see(broken());
  const walked = [];
  for (let cursor, first = true; first || cursor; first = false) {
    const { entries, nextCursor } = await refloat.read({ limit: 2, cursor });
    walked.push(...entries);
    cursor = nextCursor;
  }
  expect(walked).toEqual((await refloat.read()).entries);
  await expect(refloat.read({ cursor: "7" })).rejects.toThrow(/^cursor:/);
});

test("an Event is kept though its Machine is deleted a moment later", async () => {
  const [refloat, draft] = [await startRefloat(), buildCluster()];
  await refloat.see(draft);
  const { machine } = draft.worker();
  const event = draft.event(machine, "FailedDrain", "The budget allows none");
  refloat.sink.put(event);
  for (const object of [event, machine]) refloat.sink.remove(refTo(object));
  await aMoment();
  expect(await refloat.lines("event")).toEqual([expect.stringContaining("FailedDrain")]);
});

test("cursors reach every line of more Events than one read takes, also where many share a second", async () => {
  const [refloat, draft] = [await startRefloat(days(1)), buildCluster()];
  // Past their retention, so that only the objects themselves show them.
  const events = Array.from({ length: 5000 }, (_, index) => ({
    ...{ apiVersion: "v1", kind: "Event", metadata: { namespace: "retail", name: `event-${index}` } },
    ...{
      type: "Warning",
      reason: `Reason${index >> 1}`,
      lastTimestamp: timestamp(NOW - days(2) - seconds(index >> 5)),
    },
    involvedObject: { apiVersion: draft.cluster.apiVersion, kind: "Cluster", namespace: "retail", name: "edge-1" },
  }));
  for (const event of events) refloat.sink.put(event);
  await refloat.see(draft);
  const summaries = [];
  for (let cursor, first = true; first || cursor; first = false) {
    const { entries, nextCursor } = await refloat.read({ type: "event", cursor });
    summaries.push(...entries.map(({ summary }) => summary));
    cursor = nextCursor;
  }
  expect(summaries.sort()).toEqual([...new Set(events.map(({ reason }) => reason))].sort());
});
