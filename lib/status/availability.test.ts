import { describe, expect, test } from "vitest";
import { ObjectCache } from "@/lib/capi/cache/object-cache";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { label, set } from "@/lib/demo/draft";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { fillEtcd, upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { breakNode, loseNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker, exhaustQuota, startAfresh } from "@/lib/demo/incidents/provisioning";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { statesOfComponents } from "./availability";

const sample = (diagnosis, { now = NOW, before = undefined, ...settings } = {}) =>
  statesOfComponents(diagnosis, [{ name: "mgmt", now }], [{ name: "All", ...settings }], before && [before])[0];
const stateIn = (diagnosis, settings = {}) => sample(diagnosis, settings).state;

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    ["nothing", "operational", () => {}],
    [
      "a blocked drain",
      "operational",
      (draft) => (upgradeWorkers(draft, hours(5)), blockDrain(draft, draft.worker(), hours(5))),
    ],
    ["a stale failure", "operational", (draft) => leaveStaleFailure(draft)],
    ["a scale-up under way", "operational", (draft) => addWorker(draft, "node", minutes(2))],
    ["an upgrade under way", "maintenance", (draft) => upgradeControlPlane(draft, minutes(2))],
    ["a scale-up that is stuck", "degraded", (draft) => exhaustQuota(draft, hours(1))],
    ["a lost worker", "degraded", (draft) => breakNode(draft, draft.worker(), minutes(1))],
    ["a lost member", "degraded", (draft) => loseNode(draft, draft.member(), minutes(1))],
    [
      "a lost quorum",
      "outage",
      (draft) => draft.members.slice(1).forEach((member) => breakNode(draft, member, minutes(1))),
    ],
    [
      "the loss of every worker",
      "outage",
      (draft) => draft.workers.forEach((worker) => breakNode(draft, worker, minutes(1))),
    ],
    ["a full etcd", "outage", (draft) => fillEtcd(draft, minutes(1))],
    ["a lost connection", "outage", (draft) => loseConnection(draft, minutes(1))],
    ["a pause", "unknown", (draft) => pauseCluster(draft, 0)],
  ])("%s leaves a cluster %s", (_, state, change) => {
    const draft = buildCluster({ release });
    change(draft);
    expect(stateIn(diagnose(draft))).toBe(state);
  });

  function withYoungWorkersDown() {
    const draft = buildCluster({ release, age: minutes(10) });
    for (const worker of draft.workers) breakNode(draft, worker, minutes(1));
    return draft;
  }

  test("new Nodes that stay NotReady become an outage, although no object changes", () => {
    const diagnosis = diagnose(withYoungWorkersDown());
    expect([0, 3, 4, 60].map((later) => stateIn(diagnosis, { now: NOW + minutes(later) }))).toEqual([
      "operational",
      "operational",
      "outage",
      "outage",
    ]);
  });

  test.runIf(release !== "v1.6")("young workers that were available are lost at once", () => {
    const draft = withYoungWorkersDown();
    for (const { machine } of draft.workers) set(machine, { "status.lastUpdated": draft.ago(minutes(9)) });
    expect(stateIn(diagnose(draft))).toBe("outage");
  });

  test("trouble lasts until the lost workers' replacements are ready", () => {
    const draft = buildCluster({ release });
    for (const worker of draft.workers) breakNode(draft, worker, minutes(1));
    let before = sample(diagnose(draft));
    const { length: replicas } = draft.workers;
    const states = [0, 1, replicas].map((ready) => {
      const replacing = buildCluster({ release });
      for (const group of [replacing.deployment, replacing.machineSet]) replacing.count(group, { replicas, ready });
      return (before = sample(diagnose(replacing), { before })).state;
    });
    expect(states).toEqual(["outage", "degraded", "operational"]);
  });

  test("a new member's first moments are no outage of a control plane of one", () => {
    const draft = buildCluster({ release, members: 1 });
    upgradeControlPlane(draft, minutes(2));
    breakNode(draft, draft.member(1), minutes(1));
    expect(stateIn(diagnose(draft))).toBe("maintenance");
  });
});

test("a component is the worst of the clusters that it selects, and unknown if it selects none", () => {
  const [well, down, unborn] = ["well", "down", "unborn"].map((name) => buildCluster({ name }));
  loseConnection(down, hours(1));
  startAfresh(unborn, "server");
  for (const { cluster } of [well, unborn]) label(cluster, "env", "prod");
  const diagnosis = diagnose(well, down, unborn);
  expect(["prod", "absent"].map((env) => stateIn(diagnosis, { selector: { matchLabels: { env } } }))).toEqual([
    "operational",
    "unknown",
  ]);
  expect(stateIn(diagnosis)).toBe("outage");
});

test("a removal is noted only for a cluster that was in trouble, even if it was paused in between", () => {
  const [well, down] = ["well", "down"].map((name) => buildCluster({ name }));
  loseConnection(down, hours(1));
  const troubled = sample(diagnose(well, down));
  pauseCluster(down, 0);
  const before = sample(diagnose(well, down), { before: troubled });
  const fleets = [[well, down], [down], [well]];
  expect(fleets.map((drafts) => sample(diagnose(...drafts), { before }).hasRemoval)).toEqual([false, false, true]);
});

test("a management cluster that was never read may hold any component's clusters", () => {
  const unread = new ObjectCache("unread");
  unread.setSyncStatus({
    state: "lost",
    problem: { cause: "unreachable", message: "", since: NOW },
    kinds: [],
    seesAllCrds: false,
  });
  const diagnosis = diagnosisOf([cacheOf("mgmt", objectsOf(buildCluster())), unread]);
  const stateOver = (managementClusters) =>
    statesOfComponents(
      diagnosis,
      ["mgmt", "unread"].map((name) => ({ name, now: NOW })),
      [{ name: "All", managementClusters }],
    )[0].state;
  expect([stateOver(undefined), stateOver(["mgmt"])]).toEqual(["unknown", "operational"]);
});
