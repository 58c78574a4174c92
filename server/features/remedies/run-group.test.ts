import { pino } from "pino";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { label } from "@/lib/demo/draft";
import { expireCertificates, halfRemoveMember } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { displayName, refTo } from "@/lib/kube/identity";
import { days, hours, minutes, seconds } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { callerOf, operatorOfEverything } from "@/server/auth/caller";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";
import { openStore } from "@/server/store/store";
import { startActions } from "./actions";
import { listActions } from "./operations";
import { stopGroup } from "./run-group";

beforeEach(() => void vi.useFakeTimers({ now: NOW }));
afterEach(() => void vi.useRealTimers());

const ANA = operatorOfEverything("ana");

const drain = (draft) => (blockDrain(draft, draft.worker(), hours(1)), draft.worker().machine);

/** Each story breaks a cluster of its own, and gives the remedy's target. */
async function start(remedy, stories, { mode = "demo", ...options } = {}) {
  const drafts = stories.map((_, index) => buildCluster({ namespace: `team-${index}`, ...options }));
  for (const [index, { cluster }] of drafts.entries()) label(cluster, "half", index % 2 ? "odd" : "even");
  const targets = stories.map((story, index) => displayName(refTo(story(drafts[index]))));
  const source = new MemorySource({ name: "west", mode, objects: objectsOf(...drafts) });
  const [fleet, store] = [new Fleet([source]), (await openStore()).of([source])];
  const actions = startActions({ fleet, store, log: pino({ enabled: false }), allowsWrites: () => true });
  onTestFinished(() => actions.stop().then(() => (fleet.stop(), store.close())));
  fleet.start();
  await vi.advanceTimersByTimeAsync(100);
  const plan = (object, changes = {}, caller = ANA) =>
    actions.plan(caller, { managementCluster: "west", remedy, object, ...changes });
  const plans = [];
  for (const object of targets) plans.push(await plan(object));
  const run = (list = plans, changes = {}, caller = ANA) =>
    actions.runGroup(caller, {
      plans: list.map(({ id, acknowledgements }) => ({
        planId: id,
        acknowledged: acknowledgements.map(({ id }) => id),
      })),
      reason: "The same Pod",
      confirm: `${remedy} ${list.length}`,
      ...changes,
    });
  const realWrite = source.write.bind(source);
  const audit = (query = {}) => listActions.run({ fleet, store, caller: ANA }, query);
  const stop = (caller, id) => stopGroup({ store, log: pino({ enabled: false }) }, caller, id);
  return { audit, stop, actions, source, targets, plans, plan, run, realWrite, write: vi.spyOn(source, "write") };
}

const startDrains = (size = 3) => start("skip-drain", Array(size).fill(drain), { members: 1, workers: 1 });

test("forty are written one at a time, each with its own record, though their plans expire meanwhile", async () => {
  const { run, targets, write, realWrite } = await startDrains(40);
  let [running, most] = [0, 0];
  write.mockImplementation(async (...request) => {
    most = Math.max(most, ++running);
    vi.setSystemTime(Date.now() + seconds(30));
    return realWrite(...request).finally(() => running--);
  });
  const { actions, notRun, problem } = await run();
  expect([problem, notRun, most]).toEqual([undefined, [], 1]);
  expect(actions.map(({ object, result, group }) => [object, result, group.position, group.size])).toEqual(
    targets.map((object, index) => [object, "written", index + 1, 40]),
  );
});

test.each(["rejected", "unknown"])("a write that is %s stops the rest", async (state) => {
  const { run, plans, write, realWrite } = await startDrains();
  write.mockImplementationOnce(realWrite).mockResolvedValueOnce({ state, message: "No" });
  const { actions, notRun, problem } = await run();
  expect(actions.map(({ result }) => result)).toEqual(["written", state === "unknown" ? "unknown" : "failed"]);
  expect([notRun, write.mock.calls.length]).toEqual([[plans[2].id], 2]);
  expect(problem.detail).toMatch(/^Stopped at plan 2 of 3\..*The one before it was written\.$/);
});

test("each target's guards run again at its turn", async () => {
  const { actions, run, plan, plans, write } = await startDrains();
  const pause = await plan("Cluster/team-1/edge-1", { remedy: "pause" });
  await actions.run(ANA, { planId: pause.id, reason: "Backup", acknowledged: [] });
  write.mockClear();
  const { problem, notRun } = await run();
  expect([problem.title, notRun, write.mock.calls.length]).toEqual(["Plan spoiled", [plans[2].id], 1]);
  expect(problem.detail).not.toContain("This request wrote nothing");
});

test.each([
  ["no reason", 422, ({ run, plans }) => run(plans, { reason: " " })],
  ["another count", 422, ({ run, plans }) => run(plans, { confirm: "skip-drain 2" })],
  [
    "an object's name in place of the count",
    422,
    ({ run, plans }) => run(plans, { confirm: plans[0].object.split("/")[2] }),
  ],
  ["an unknown plan", 404, ({ run, plans }) => run([...plans, { id: "none", acknowledgements: [] }])],
  ["a plan twice", 409, ({ run, plans }) => run([...plans, plans[0]])],
  ["an object twice", 409, async ({ run, plans, plan }) => run([...plans, await plan(plans[0].object)])],
  [
    "another remedy",
    409,
    async ({ run, plans, plan }) => run([...plans, await plan("Cluster/team-0/edge-1", { remedy: "pause" })]),
  ],
  [
    "someone else's plan",
    404,
    async ({ run, plans, plan }) => run([plans[0], await plan(plans[1].object, {}, operatorOfEverything("bo"))]),
  ],
  [
    "an expired plan",
    410,
    async ({ run, plans, plan }) => {
      vi.setSystemTime(Date.now() + minutes(11));
      return run([await plan(plans[0].object), plans[1]]);
    },
  ],
  [
    "a plan outside the caller's rights",
    403,
    ({ run, plans }) => {
      const binding = {
        role: "operator",
        users: ["ana"],
        groups: [],
        managementClusters: ["*"],
        namespaces: ["team-0"],
      };
      return run(plans, {}, callerOf({ name: "ana", groups: [] }, [binding]));
    },
  ],
])("a list with %s writes nothing, and is audited", async (_, status, send) => {
  const started = await startDrains();
  expect((await send(started)).problem.status).toBe(status);
  expect(started.write).not.toHaveBeenCalled();
  expect((await started.audit()).actions).toMatchObject([{ result: "refused" }]);
});

test("a list with a used plan writes nothing, and one that is sent twice at once is written once", async () => {
  const { run, plans, write } = await startDrains();
  const answers = await Promise.all([run(plans.slice(1)), run(plans.slice(1))]);
  expect(answers.map(({ problem }) => problem?.title).sort()).toEqual(["Plan used", undefined]);
  expect((await run()).problem.title).toBe("Plan used");
  expect(write).toHaveBeenCalledTimes(2);
});

test.each([
  ["retry-control-plane-removal", (draft) => (halfRemoveMember(draft, minutes(47)), draft.member().machine), "CK8s"],
  ["skip-drain", (draft) => (blockDrain(draft, draft.member(), hours(1)), draft.member().machine), "Kubeadm"],
  [
    "resume",
    (draft) => (blockDrain(draft, draft.member(), hours(1)), pauseCluster(draft, days(9)), draft.cluster),
    "Kubeadm",
  ],
  ["roll-out", (draft) => (expireCertificates(draft, days(5)), draft.controlPlane), "Kubeadm"],
])("%s on a control plane stays one by one", async (remedy, story, controlPlane) => {
  const { run, plans, write } = await start(remedy, [story, story], { controlPlane });
  expect(plans).toMatchObject(Array(2).fill({ allowed: true, groupable: false }));
  for (const list of [plans, plans.slice(1)]) expect((await run(list)).problem.title).toBe("One by one");
  expect(write).not.toHaveBeenCalled();
});

test("each target's acknowledgements must be ticked", async () => {
  const paused = (draft) => (pauseCluster(draft, days(9)), draft.cluster);
  const { run, plans, write } = await start("resume", [paused, paused]);
  expect(plans[1].acknowledgements).not.toEqual([]);
  expect((await run([plans[0], { ...plans[1], acknowledgements: [] }])).problem.status).toBe(422);
  expect(write).not.toHaveBeenCalled();
  expect((await run()).actions.map(({ acknowledgements }) => acknowledgements)).toEqual(
    plans.map(({ acknowledgements }) => acknowledgements),
  );
});

test("stopping lets the present write finish, and starts no other", async () => {
  const { actions, run, plans, write, realWrite } = await startDrains();
  write.mockImplementationOnce((...request) => (void actions.stop(), realWrite(...request)));
  expect(await run()).toMatchObject({
    actions: [{ result: "written" }, { result: "refused", detail: expect.stringContaining("Refloat is stopping") }],
    notRun: [plans[1].id, plans[2].id],
    problem: { status: 503 },
  });
});

test("the audit log is selected by the labels of its clusters", async () => {
  const { audit, run } = await startDrains();
  await run();
  const listed = async (labelSelector) => (await audit({ labelSelector })).actions.map(({ cluster }) => cluster).sort();
  expect(await listed("half=odd")).toEqual(["team-1/edge-1"]);
  expect(await listed("half!=odd")).toEqual(["team-0/edge-1", "team-2/edge-1"]);
  expect(await listed("half=none")).toEqual([]);
});

describe("on a live management cluster, a destructive group", () => {
  async function begin(changes = {}) {
    const started = await start("skip-drain", Array(3).fill(drain), { members: 1, workers: 1, mode: "live" });
    const written = [];
    started.write.mockImplementation(async (write) => (written.push(write), { state: "written" }));
    const answer = started.run(started.plans, changes);
    const after = async (time) => (await vi.advanceTimersByTimeAsync(time), written.length);
    const finish = (index) => started.realWrite({ ...written[index], patch: undefined }, { dryRun: false });
    return { ...started, answer, after, finish };
  }

  test("waits for each goal before the next write", async () => {
    const { answer, after, finish } = await begin();
    expect(await after(seconds(10))).toBe(1);
    await finish(0);
    expect(await after(seconds(10))).toBe(2);
    await finish(1);
    expect(await after(seconds(10))).toBe(3);
    expect((await answer).problem).toBeUndefined();
  });

  test("has as many under way as the batch says, and ends when one misses its goal", async () => {
    const { answer, after, plans } = await begin({ batch: 2 });
    expect(await after(seconds(10))).toBe(2);
    vi.setSystemTime(Date.now() + minutes(6));
    expect(await after(seconds(10))).toBe(2);
    expect(await answer).toMatchObject({ problem: { title: "Goal missed" }, notRun: [plans[2].id] });
  });

  test("is stopped by another operator, and by no viewer", async () => {
    const { audit, stop, answer, after, finish, plans } = await begin();
    const binding = { role: "viewer", users: ["cy"], groups: [], managementClusters: ["*"], namespaces: ["*"] };
    const viewer = callerOf({ name: "cy", groups: [] }, [binding]);
    await expect(stop(viewer, plans[0].id)).rejects.toThrow("no such group");
    await after(seconds(2));
    expect(await stop(operatorOfEverything("bo"), plans[0].id)).toEqual({ stoppedBy: "bo" });
    await finish(0);
    expect(await after(seconds(10))).toBe(1);
    expect((await answer).notRun).toEqual([plans[1].id, plans[2].id]);
    expect((await audit()).actions[0].detail).toContain("bo stopped the group");
  });
});
