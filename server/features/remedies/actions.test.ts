import { pino } from "pino";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { syncStatusOfDump } from "@/lib/capi/cache/dump-sync-status";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { halfRemoveMember } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { loseServer } from "@/lib/demo/incidents/failures";
import { displayName, refTo } from "@/lib/kube/identity";
import { hours, minutes, seconds } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { AuditLog } from "@/server/audit/audit-log";
import { operatorOfEverything } from "@/server/auth/caller";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";
import { openStore } from "@/server/store/store";
import { startActions } from "./actions";
import { listActions } from "./operations";
import { Plans } from "./tables";

beforeEach(() => void vi.useFakeTimers({ now: NOW }));
afterEach(() => void vi.useRealTimers());

const ANA = operatorOfEverything("ana");

async function start(draft, remedy, target, names = ["west"]) {
  const sources = names.map((name) => new MemorySource({ name, mode: "demo", objects: objectsOf(draft) }));
  const [source] = sources;
  const [fleet, store, started] = [new Fleet(sources), (await openStore()).of(sources), vi.spyOn(source, "start")];
  const actions = startActions({ fleet, store, log: pino({ enabled: false }), allowsWrites: () => false });
  onTestFinished(async () => {
    await actions.stop();
    fleet.stop();
    await store.close();
  });
  fleet.start();
  await vi.advanceTimersByTimeAsync(100);
  const plan = (managementCluster = "west") =>
    actions.plan(ANA, { managementCluster, remedy, object: displayName(refTo(target)) });
  const run = ({ id, acknowledgements }, changes = {}, caller = ANA) => {
    const acknowledged = acknowledgements.map(({ id }) => id);
    return actions.run(caller, {
      planId: id,
      reason: "Stuck",
      confirm: target.metadata.name,
      acknowledged,
      ...changes,
    });
  };
  const audit = async () => (await listActions.run({ fleet, store, caller: ANA }, {})).actions;
  return { source, store, plan, run, audit, write: vi.spyOn(source, "write"), sink: started.mock.calls[0][0] };
}

async function startRemoval() {
  const draft = buildCluster({ controlPlane: "CK8s" });
  halfRemoveMember(draft, minutes(47));
  return { draft, ...(await start(draft, "retry-control-plane-removal", draft.member().machine)) };
}

async function startDrain() {
  const draft = buildCluster();
  blockDrain(draft, draft.worker(), hours(1));
  return { draft, ...(await start(draft, "skip-drain", draft.worker().machine)) };
}

test("in memory, a delete removes the Machine and what it owns, and says where", async () => {
  const { draft, source, plan, run } = await startRemoval();
  const { action } = await run(await plan());
  expect(action).toMatchObject({ result: "written", inMemory: true, detail: expect.stringContaining("in memory") });
  const left = new Set((await source.readFresh()).objects.map(({ metadata }) => metadata.uid));
  const gone = draft.objects.filter(({ metadata }) => !left.has(metadata.uid)).map(({ kind }) => kind);
  expect(gone).toEqual(expect.arrayContaining(["Machine", "OpenStackMachine", "CK8sConfig"]));
  expect(gone.filter((kind) => kind === "Machine")).toHaveLength(1);
});

test.each([
  [{ reason: " " }, "a reason"],
  [{ confirm: "edge-1" }, "the name edge-1-cp-"],
  [{ confirm: undefined }, "the name edge-1-cp-"],
  [{ acknowledged: ["other"] }, 'the acknowledgement "member-gone"'],
])("%j is audited and refused, and leaves the plan usable", async (changes, lack) => {
  const { plan, run, audit, write } = await startRemoval();
  const planned = await plan();
  expect((await run(planned, changes)).problem.status).toBe(422);
  expect(await audit()).toMatchObject([{ result: "refused", detail: expect.stringContaining(`lacks ${lack}`) }]);
  expect(write).not.toHaveBeenCalled();
  expect((await run(planned)).action.result).toBe("written");
});

test("a foreign plan answers as an unknown one does, and an expired one is refused", async () => {
  const { plan, run, audit, write } = await startRemoval();
  const planned = await plan();
  expect(await run(planned, {}, operatorOfEverything("ben"))).toEqual(await run(planned, { planId: "made-up" }));
  await vi.advanceTimersByTimeAsync(minutes(10));
  expect((await run(planned)).problem.status).toBe(410);
  expect((await audit()).map(({ actor, detail }) => `${actor}: ${detail}`).sort()).toEqual([
    "ana: The caller has no plan with this id. This request wrote nothing.",
    "ana: The plan has expired. This request wrote nothing.",
    "ben: The plan was made for ana. This request wrote nothing.",
  ]);
  expect(write).not.toHaveBeenCalled();
});

test("nothing is written if the intent cannot be stored, and no plan is allowed that cannot be", async () => {
  const { store, plan, run, write } = await startRemoval();
  vi.spyOn(store.table(AuditLog), "add").mockRejectedValue(new Error("disk full"));
  expect((await run(await plan())).problem.status).toBe(503);
  expect(write).not.toHaveBeenCalled();
  vi.spyOn(store.table(Plans), "add").mockRejectedValue(new Error("disk full"));
  expect(await plan()).toSatisfy(({ id, allowed }) => id === undefined && !allowed);
});

test("a refusal by a guard is on record, with the guard's words", async () => {
  const draft = buildCluster();
  const { plan, audit } = await start(draft, "replace-machine", draft.worker().machine);
  expect((await plan()).allowed).toBe(false);
  expect(await audit()).toMatchObject([{ result: "refused", detail: expect.stringContaining("It is healthy") }]);
});

test("the record keeps the sentence that was vouched for, and the finding's evidence", async () => {
  const { plan, run, audit } = await startRemoval();
  const planned = await plan();
  await run(planned);
  const [{ acknowledgements, findings }] = await audit();
  expect(acknowledgements).toEqual([{ id: "member-gone", text: planned.acknowledgements[0].text }]);
  expect(findings).toMatchObject([{ rule: "control-plane-removal-stuck" }]);
  expect(findings[0].evidence[0].detail).toContain("2 of 3 members are healthy");
});

test("a replacement is not resolved by the deletion alone", async () => {
  const draft = buildCluster();
  loseServer(draft, draft.worker(), hours(1));
  const { plan, run, audit } = await start(draft, "replace-machine", draft.worker().machine);
  await run(await plan());
  await vi.advanceTimersByTimeAsync(minutes(19));
  expect(await audit()).toMatchObject([
    { outcome: "watching", progress: [{ done: true }, { done: false }, { done: false }] },
  ]);
  await vi.advanceTimersByTimeAsync(minutes(2));
  expect(await audit()).toMatchObject([{ outcome: "still-stuck" }]);
});

test("twins share a lock", async () => {
  const draft = buildCluster();
  const { plan, run } = await start(draft, "pause", draft.cluster, ["west", "north"]);
  const attempts = await Promise.all([await plan("west"), await plan("north")].map((planned) => run(planned)));
  expect(attempts.map(({ problem }) => problem?.title)).toEqual([undefined, "Locked"]);
});

test("a finding that stays is still stuck, until it goes", async () => {
  const { draft, source, plan, run, audit, write } = await startDrain();
  write.mockResolvedValue({ state: "written" });
  await run(await plan());
  await vi.advanceTimersByTimeAsync(minutes(6));
  expect(await audit()).toMatchObject([{ outcome: "still-stuck" }]);
  source.remove(refTo(draft.worker().machine));
  await vi.advanceTimersByTimeAsync(seconds(2));
  expect(await audit()).toMatchObject([{ outcome: "resolved" }]);
});

test("no outcome is resolved while the controllers cannot reach the cluster", async () => {
  const { draft, source, plan, run, audit } = await startDrain();
  await run(await plan());
  loseConnection(draft, 0);
  for (const object of objectsOf(draft)) source.put(object);
  source.remove(refTo(draft.worker().machine));
  await vi.advanceTimersByTimeAsync(minutes(1));
  expect(await audit()).toMatchObject([{ outcome: "watching" }]);
});

test("a finding that cannot be read is not resolved", async () => {
  const { draft, sink, plan, run, audit } = await startDrain();
  await run(await plan());
  sink.report({
    ...syncStatusOfDump(objectsOf(draft)),
    state: "lost",
    problem: { cause: "timeout", message: "", since: NOW },
  });
  await vi.advanceTimersByTimeAsync(minutes(30));
  expect(await audit()).toMatchObject([{ outcome: "watching" }]);
  await vi.advanceTimersByTimeAsync(minutes(36));
  expect(await audit()).toMatchObject([{ outcome: "unknown" }]);
});
