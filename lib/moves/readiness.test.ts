import { expect, test } from "vitest";
import { CacheReader } from "@/lib/capi/cache/cache-reader";
import { buildCluster } from "@/lib/demo/cluster";
import { crdsFor } from "@/lib/demo/crds";
import { annotate, label, set } from "@/lib/demo/draft";
import { bootFromImage, interruptMove } from "@/lib/demo/incidents/moves";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { buildProvider } from "@/lib/demo/provider";
import { SECRET } from "@/lib/kube/kinds";
import { hours } from "@/lib/kube/time";
import { cacheOf, diagnoseSides, objectsOf } from "@/lib/testing/diagnose";
import { moveReadiness } from "./readiness";

const providers = (release = "v1.13") =>
  ["cluster-api", "infrastructure-openstack", "bootstrap-kubeadm", "control-plane-kubeadm"].map((name) =>
    buildProvider(name, { release }),
  );
const readerOf = (name, objects) => new CacheReader(cacheOf(name, objects));
/** As a live source reads it: every kind is listed in every namespace, empty ones too. */
function liveReaderOf(name, objects) {
  const cache = cacheOf(name, objects);
  const kinds = [...cache.syncStatus.kinds, { ...SECRET, optional: true, state: "listed" }];
  cache.setSyncStatus({
    state: "connected",
    seesAllCrds: true,
    kinds: kinds.map((it) => ({ ...it, namespace: undefined })),
  });
  return new CacheReader(cache);
}
const problems = ({ checks }) =>
  checks.filter(({ result }) => result !== "passed").map(({ id, result }) => `${id} ${result}`);

function readiness(draft, target = objectsOf(...providers())) {
  return moveReadiness(
    readerOf("source", objectsOf(draft, ...providers(draft.placement.release))),
    "retail",
    liveReaderOf("target", target),
  );
}

test("a healthy namespace moves whole, and nothing of the providers does", () => {
  const draft = buildCluster();
  const result = readiness(draft);
  expect([result.ready, problems(result), result.leftBehind]).toEqual([true, [], []]);
  expect(result.moves).toEqual(draft.objects.map(({ kind, metadata }) => `${kind}/retail/${metadata.name}`).sort());
});

test.each([
  ["machines-joined failed", (draft) => addWorker(draft, "node", 0)],
  ["clusters-provisioned failed", (draft) => set(draft.cluster, { "status.initialization": undefined })],
  ["not-paused failed", (draft) => pauseCluster(draft, 0)],
  ["clusters-whole failed", (draft) => draft.remove(draft.worker().infrastructure)],
  ["not-blocked warning", (draft) => annotate(draft.infrastructure, "clusterctl.cluster.x-k8s.io/block-move")],
  ["readable not-checked", (draft) => draft.remove(...draft.objects.filter(({ kind }) => kind === "Secret"))],
])("on the source: %s", (problem, change) => {
  const draft = buildCluster();
  change(draft);
  expect(problems(readiness(draft))).toEqual([problem]);
});

test("before v1.12 a paused cluster moves, with a warning that it will be resumed", () => {
  const draft = buildCluster({ release: "v1.10" });
  pauseCluster(draft, 0);
  expect(problems(readiness(draft, objectsOf(...providers("v1.10"))))).toEqual(["not-paused warning"]);
});

test.each([
  ["providers failed", ([core]) => objectsOf(core)],
  ["providers failed", (drafts) => (set(drafts[1].inventory, { version: "v0.9.0" }), objectsOf(...drafts))],
  ["providers-running failed", (drafts) => (drafts[0].scaleToZero(), objectsOf(...drafts))],
  [
    "crds failed",
    (drafts) => objectsOf(...drafts).filter(({ metadata }) => !metadata.name.startsWith("openstackservers.")),
  ],
  ["nothing-overwritten failed", (drafts) => objectsOf(...drafts, buildCluster({ site: "other" }))],
])("on the target: %s (%#)", (problem, build) => {
  const result = readiness(buildCluster(), build(providers()));
  expect([result.ready, problems(result)]).toEqual([false, [problem]]);
});

test("the two sides must store Clusters in one version", () => {
  expect(problems(readiness(buildCluster({ release: "v1.10" })))).toContain("contract failed");
});

test.each([
  ["creating", ["not-paused warning"], true],
  ["deleting", ["clusters-whole failed", "not-paused warning"], false],
])("the source of a move that stopped at %s has %j, even where clusterctl accepts a pause", (step, expected, ready) => {
  const source = buildCluster({ release: "v1.10" });
  interruptMove(source, step, hours(1));
  const result = readiness(source, objectsOf(...providers("v1.10")));
  expect([problems(result), result.ready]).toEqual([expected, ready]);
});

test("a whole source is not ready once its copy runs", () => {
  const source = buildCluster({ release: "v1.10" });
  interruptMove(source, "copied", hours(2));
  const diagnosis = diagnoseSides(source, buildCluster({ release: "v1.10", age: hours(2) }));
  const result = moveReadiness(diagnosis.reader("source"), "retail");
  expect(result.ready).toBe(false);
  expect(problems(result)).toContain("no-leftovers failed");
});

test("no check passes on what is not visible", () => {
  const coredns = {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { namespace: "kube-system", name: "coredns" },
  };
  const result = moveReadiness(readerOf("source", objectsOf(buildCluster())), "retail", readerOf("target", [coredns]));
  expect(problems(result)).toEqual(
    ["source-providers-running", "contract", "providers", "providers-running", "crds", "nothing-overwritten"].map(
      (id) => `${id} not-checked`,
    ),
  );
});

test("an Image that would move must be detached from the cloud's", () => {
  const draft = buildCluster();
  const image = bootFromImage(draft);
  const crd = crdsFor(draft.generation).find(({ spec }) => spec.names.kind === "Image");
  label(crd, "clusterctl.cluster.x-k8s.io");
  draft.objects.push(crd);
  expect(problems(readiness(draft))).toEqual(["cloud-resources failed"]);
  set(image, { "spec.managedOptions.onDelete": "detach" });
  expect(readiness(draft).ready).toBe(true);
});

test("a Cluster that is being deleted must not move", () => {
  const draft = buildCluster();
  set(draft.cluster, { "metadata.deletionTimestamp": draft.ago(hours(1)) });
  expect(problems(readiness(draft))).toEqual(["not-deleting failed"]);
});

test("a credential that cannot be seen keeps it from being ready, unless that check is accepted", () => {
  const draft = buildCluster();
  set(draft.infrastructure, { "spec.credentialsRef": { name: "key", namespace: "vault" } });
  const source = readerOf("source", objectsOf(draft, ...providers()));
  const accepting = (...ids) => moveReadiness(source, "retail", undefined, ids);
  expect([accepting(), accepting("crds"), accepting("readable")].map(({ ready }) => ready)).toEqual([
    false,
    false,
    true,
  ]);
  expect(accepting().checks[0]).toMatchObject({
    result: "not-checked",
    detail: expect.stringContaining("secrets of vault"),
  });
});
