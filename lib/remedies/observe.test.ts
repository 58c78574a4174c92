import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { holdDeletion } from "@/lib/demo/incidents/deletion";
import { leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { addMachine } from "@/lib/demo/machine";
import { buildProvider } from "@/lib/demo/provider";
import { set } from "@/lib/demo/draft";
import { displayName, refTo } from "@/lib/kube/identity";
import { hours } from "@/lib/kube/time";
import { diagnose } from "@/lib/testing/diagnose";
import { observe } from "./observe";
import { planRemedy } from "./plan";

/** Plans now, and returns a function that gives the steps that are not yet done in the draft as it is then. */
function follow(draft, remedy, target) {
  const request = { managementCluster: "mgmt", remedy, object: displayName(refTo(target)) };
  const { baseline, cluster, findings } = planRemedy(diagnose(draft), request, { now: NOW });
  const ids = findings.map(({ id }) => id);
  return (later = draft) =>
    observe(diagnose(later), { ...request, cluster }, baseline, ids)
      .progress.filter(({ done }) => !done)
      .map(({ description }) => description);
}

const removeMachine = (draft, { machine, infrastructure, bootstrap, server }) =>
  draft.remove(machine, infrastructure, bootstrap, server);

test("replace-machine is done only when the Machine is gone and a new one is ready", () => {
  const draft = buildCluster();
  const lost = draft.worker();
  loseServer(draft, lost, hours(1));
  const left = follow(draft, "replace-machine", lost.machine);
  holdDeletion(draft, lost, "preDrain", 0);
  expect(left()).toHaveLength(3);
  expect(left()[0]).toMatch(/is deleted. Now: .*hook/);

  removeMachine(draft, lost);
  const joining = addWorker(draft, "node", 0);
  set(draft.deployment, { "spec.replicas": 2 });
  expect(left()).toEqual([expect.stringContaining("The new Machine is ready. Now: ")]);

  removeMachine(draft, joining);
  addMachine(draft, draft.machineSet, { age: 0 });
  expect(left()).toEqual([]);
});

test("roll-out is done only when every Machine is new", () => {
  const draft = buildCluster({ workers: 1 });
  const old = draft.worker();
  const left = follow(draft, "roll-out", draft.deployment);
  expect(left()).toEqual(["0 of 1 new Machines are ready", "The old Machines are deleted. Now: 1 left"]);
  addMachine(draft, draft.machineSet, { age: 0 });
  expect(left()).toHaveLength(1);
  removeMachine(draft, old);
  expect(left()).toEqual([]);
});

test.each([
  ["skip-drain", "drain"],
  ["skip-volume-wait", "volumes"],
])("%s is not done while the Machine waits at a later step", (remedy, stage) => {
  const draft = buildCluster();
  const going = draft.worker();
  holdDeletion(draft, going, stage, hours(1));
  const left = follow(draft, remedy, going.machine);
  expect(left()).toHaveLength(2);
  const later = buildCluster();
  holdDeletion(later, later.worker(), "preTerminate", 0);
  expect(left(later)).toEqual([expect.stringMatching(/is deleted. Now: .*hook/)]);
  removeMachine(draft, going);
  expect(left()).toEqual([]);
});

test("restore-provider is not done before a Pod is ready", () => {
  const provider = buildProvider("infrastructure-aws");
  provider.scaleToZero(hours(1));
  const left = follow(provider, "restore-provider", provider.deployment);
  set(provider.deployment, { "spec.replicas": 1 });
  expect(left()[0]).toContain("has a ready Pod. Now: 0 of 1 are available");
  expect(left(buildProvider("infrastructure-aws"))).toEqual([]);
});

test("clear-failure is done when the failure and its phase are gone", () => {
  const draft = buildCluster({ release: "v1.10" });
  leaveStaleFailure(draft);
  const left = follow(draft, "clear-failure", draft.cluster);
  expect(left()).toHaveLength(2);
  expect(left(buildCluster({ release: "v1.10" }))).toEqual([]);
});

test.each([
  ["kubectl-patch", "kubectl-patch", false],
  ["kubectl-patch", "refloat", false],
  ["kubectl-patch", "backup-operator", false],
  ["backup-operator", "backup-operator", true],
  ["kubectl-patch", "kustomize-controller", true],
])("after the resume of a pause by %s, one by %s is a return: %s", (first, second, isReturn) => {
  const draft = buildCluster();
  pauseCluster(draft, hours(2), first);
  const request = { managementCluster: "mgmt", remedy: "resume", object: displayName(refTo(draft.cluster)) };
  const { baseline, cluster, findings } = planRemedy(diagnose(draft), request, { now: NOW });
  pauseCluster(draft, hours(1), second);
  const ids = findings.map(({ id }) => id);
  expect(observe(diagnose(draft), { ...request, cluster }, baseline, ids).hasFinding).toBe(isReturn);
});
