// Advice, button and plan never disagree.
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { crdsFor } from "@/lib/demo/crds";
import { label, set } from "@/lib/demo/draft";
import { demoFleet } from "@/lib/demo/fleet";
import { awaitAddress } from "@/lib/demo/incidents/addresses";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { expireCertificates, fillEtcd, halfRemoveMember } from "@/lib/demo/incidents/control-plane";
import { blockDrain, holdDeletion } from "@/lib/demo/incidents/deletion";
import { failInfrastructure, leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { bootFromImage, interruptMove } from "@/lib/demo/incidents/moves";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker, exhaustQuota } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { days, hours, minutes } from "@/lib/kube/time";
import { moveReadiness } from "@/lib/moves/readiness";
import { cacheOf, diagnose, diagnoseSides, diagnosisOf, objectsOf, trimAll } from "@/lib/testing/diagnose";
import { failReads } from "@/lib/testing/moves";
import { describeMove, movesIn } from "@/server/features/moves/moves";
import { planRemedy } from "./plan";

const movesOf = (diagnosis) => movesIn(diagnosis).flatMap((move) => describeMove(diagnosis, move));

/** Those of findings, of pending faults, of the Moves page and of move readiness. */
function buttonsOf(diagnosis) {
  const onMoves = movesOf(diagnosis).flatMap(({ sides, namespace, name }) =>
    sides
      .filter(({ verdict }) => verdict === "safe" || verdict === "whole")
      .map(({ managementCluster }) => ({
        managementCluster,
        remedy: "resume",
        object: `Cluster/${namespace}/${name}`,
      })),
  );
  const onReadiness = diagnosis
    .clusters()
    .flatMap(({ managementCluster, namespace }) =>
      moveReadiness(diagnosis.reader(managementCluster), namespace).leftBehind.flatMap(({ remedy, cause }) =>
        remedy ? { managementCluster, remedy, object: cause } : [],
      ),
    );
  const onFindings = [...diagnosis.findings(), ...diagnosis.pending()].flatMap(({ remedies }) => remedies);
  return [...onFindings, ...onMoves, ...onReadiness];
}

/** The guards that refuse a button's plan without saying how long to wait. */
const disagreementsIn = (diagnosis) =>
  buttonsOf(diagnosis).flatMap((button) =>
    planRemedy(diagnosis, button, { now: NOW })
      .plan.guards.filter(({ passed, waitSeconds }) => !passed && waitSeconds === undefined)
      .map(({ id, detail }) => `${button.remedy} ${button.object}: ${id}: ${detail}`),
  );

test("every button of the demo has a plan that is allowed, or says how long to wait", () => {
  const diagnosis = diagnosisOf(demoFleet(NOW).map(({ name, objects }) => cacheOf(name, trimAll(objects))));
  expect(buttonsOf(diagnosis).length).toBeGreaterThan(10);
  expect(disagreementsIn(diagnosis)).toEqual([]);
});

const FAULTS = {
  deadNode: (draft, ago) => breakNode(draft, draft.worker(0), ago),
  lostServer: (draft, ago) => loseServer(draft, draft.worker(1), ago),
  drain: (draft, ago) => blockDrain(draft, draft.worker(2), ago),
  volumes: (draft, ago) => holdDeletion(draft, draft.worker(3), "volumes", ago),
  notJoined: (draft, ago) => addWorker(draft, "node", ago),
  noBootstrapData: (draft, ago) => addWorker(draft, "bootstrap", ago),
  noAddress: (draft, ago) => awaitAddress(draft, 0, ago),
  certificates: (draft) => expireCertificates(draft, days(5)),
  staleFailure: (draft) => leaveStaleFailure(draft),
  failure: (draft) => failInfrastructure(draft),
  image: (draft) => bootFromImage(draft),
  exhaustQuota,
  halfRemoveMember,
  fillEtcd,
  loseConnection,
  pauseCluster,
};

const age = fc.constantFrom(minutes(2), minutes(12), hours(1), days(2));
const scene = fc.record({
  release: fc.constantFrom(...RELEASES),
  controlPlane: fc.constantFrom("Kubeadm", "CK8s"),
  faults: fc.uniqueArray(fc.tuple(fc.constantFrom(...Object.keys(FAULTS)), age), {
    maxLength: 3,
    selector: ([name]) => name,
  }),
  providerDownFor: fc.option(age, { freq: 2 }),
  other: fc.constantFrom("none", "none", "twin", "creating", "copied", "deleting"),
  movedAgo: age,
  isOtherLost: fc.constantFrom(false, false, true),
});

test("so does every button for faults that meet", () => {
  fc.assert(
    fc.property(scene, ({ release, controlPlane, faults, providerDownFor, other, movedAgo, isOtherLost }) => {
      const draft = buildCluster({ release, controlPlane, workers: 4 });
      const isMove = other !== "none" && other !== "twin";
      if (!isMove) for (const [name, ago] of faults) FAULTS[name](draft, ago);
      const provider = buildProvider("infrastructure-openstack", { release });
      if (providerDownFor) provider.scaleToZero(providerDownFor);
      const copy = isMove
        ? interruptMove(draft, other, movedAgo)
        : buildCluster(other === "twin" ? draft.options : { name: "b" });
      const fleet = [cacheOf("here", objectsOf(draft, provider)), cacheOf("there", isOtherLost ? [] : objectsOf(copy))];
      if (isOtherLost) failReads(fleet[1], {});
      expect(disagreementsIn(diagnosisOf(fleet))).toEqual([]);
    }),
    { seed: 20260601, numRuns: 150 },
  );
});

test("labelling the CRD of an unlabelled Image hands its advisory on to the Image at once", () => {
  const draft = buildCluster();
  set(bootFromImage(draft), { "metadata.labels": undefined });
  const crd = crdsFor(draft.generation).find(({ spec }) => spec.names.kind === "Image");
  const cache = cacheOf("mgmt", objectsOf(draft));
  const diagnosis = diagnosisOf([cache]);
  label(crd, "clusterctl.cluster.x-k8s.io");
  diagnosis.invalidate("mgmt", cache.put(trimAll([crd])[0]));
  diagnosis.run(NOW + 1000);
  expect(diagnosis.findings()).toMatchObject([{ object: "Image/retail/node-image" }]);
  const { plan } = planRemedy(diagnosis, diagnosis.findings()[0].remedies[0], { now: NOW });
  expect(plan).toMatchObject({ allowed: true, steps: [{ after: { "spec.managedOptions.onDelete": "detach" } }] });
});

test("while a move's other side is down, the advice says what to do if it is gone for good", () => {
  const source = buildCluster();
  interruptMove(source, "creating", hours(1));
  const fleet = [cacheOf("source", objectsOf(source)), cacheOf("target", [])];
  failReads(fleet[1], {});
  expect(movesOf(diagnosisOf(fleet))).toMatchObject([
    { advice: expect.stringMatching(/^Do not resume it yet.*gone for good/), sides: [{ verdict: "undecided" }] },
  ]);
  expect(movesOf(diagnose(source))).toMatchObject([{ sides: [{ verdict: "whole" }] }]);
});

test("a step on one cluster of a namespace shows that the move of the other still runs", () => {
  const [first, second] = [buildCluster({ name: "a" }), buildCluster({ name: "b" })];
  const [firstCopy, secondCopy] = [
    interruptMove(first, "copied", hours(1)),
    interruptMove(second, "creating", minutes(1)),
  ];
  first.objects.push(...second.objects);
  firstCopy.objects.push(...secondCopy.objects);
  expect(movesOf(diagnoseSides(first, firstCopy)).map(({ state }) => state)).toEqual(["running", "running"]);
});
