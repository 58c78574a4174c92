import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, set } from "@/lib/demo/draft";
import { interruptMove } from "@/lib/demo/incidents/moves";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { displayName, refTo } from "@/lib/kube/identity";
import { days, hours } from "@/lib/kube/time";
import { diagnose } from "@/lib/testing/diagnose";
import { observe } from "./observe";
import { planRemedy } from "./plan";

/** Plans a resume, writes it to the Cluster, and gives a function that lists the steps still to be done. */
function resumeCluster(draft) {
  const request = { managementCluster: "mgmt", remedy: "resume", object: displayName(refTo(draft.cluster)) };
  const { baseline, cluster } = planRemedy(diagnose(draft), request, { now: NOW });
  set(draft.cluster, { "spec.paused": false });
  return () =>
    observe(diagnose(draft), { ...request, cluster }, baseline, [])
      .progress.filter(({ done }) => !done)
      .map(({ description }) => description);
}

function goOn(draft, objects) {
  for (const object of objects.filter(({ status }) => status))
    draft.newConditions(object, ["Paused=False/NotPaused"], { ago: 0 });
}

test("a resume after a move waits for the controllers of the class and of every part", () => {
  const draft = buildCluster();
  const clusterClass = draft.add("ClusterClass", "standard", { age: days(40) }, { "status.observedGeneration": 1 });
  pauseCluster(draft, hours(1), "clusterctl");
  const remaining = resumeCluster(draft);
  const late = [clusterClass, draft.controlPlane];
  goOn(
    draft,
    draft.objects.filter((object) => !late.includes(object)),
  );
  expect(remaining()).toEqual([
    "ClusterClass standard is reconciled again",
    `The cluster and its parts are reconciled again. Now: Waiting for ${draft.controlPlane.kind} ${draft.controlPlane.metadata.name}`,
  ]);
  goOn(draft, late);
  expect(remaining()).toEqual([]);
});

test("it does not wait for what has a pause of its own", () => {
  const draft = buildCluster();
  const clusterClass = draft.add("ClusterClass", "standard", { age: days(40) }, { "status.observedGeneration": 1 });
  const kept = [clusterClass, draft.deployment];
  for (const object of kept) annotate(object, "cluster.x-k8s.io/paused");
  pauseCluster(draft, hours(1));
  const remaining = resumeCluster(draft);
  goOn(
    draft,
    draft.objects.filter((object) => !kept.includes(object)),
  );
  expect(remaining()).toEqual([]);
});

test("a move's copy must get a status, and its Machines must find their Nodes again", () => {
  const copy = interruptMove(buildCluster({ members: 1, workers: 1 }), "deleting", hours(1));
  const remaining = resumeCluster(copy);
  const findNode = ({ machine }) => set(machine, { "status.nodeRef": { name: machine.metadata.name } });
  expect(remaining()).toContain("The cluster and its parts are reconciled again. Now: It has no status yet");

  goOn(copy, [set(copy.cluster, { "status.phase": "Provisioned" })]);
  findNode(copy.member());
  expect(remaining()).toEqual([
    `Its Machines have found their Nodes. Now: Waiting for Machine ${copy.worker().machine.metadata.name}`,
  ]);
  findNode(copy.worker());
  expect(remaining()).toEqual([]);
});

test("a Machine that had no Node before an ordinary pause does not hold up the resume", () => {
  const draft = buildCluster();
  set(draft.worker().machine, { "status.nodeRef": undefined });
  pauseCluster(draft, hours(1));
  const remaining = resumeCluster(draft);
  goOn(draft, draft.objects);
  expect(remaining()).toEqual([]);
});
