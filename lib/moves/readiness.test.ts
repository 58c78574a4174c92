import { expect, test } from "vitest";
import { CacheReader } from "@/lib/capi/cache/cache-reader";
import { buildCluster } from "@/lib/demo/cluster";
import { annotate, set } from "@/lib/demo/draft";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { buildProvider } from "@/lib/demo/provider";
import { cacheOf, objectsOf } from "@/lib/testing/diagnose";
import { moveReadiness } from "./readiness";

const providers = (release = "v1.13") =>
  ["cluster-api", "infrastructure-openstack"].map((name) => buildProvider(name, { release }));
const readerOf = (name, objects) => new CacheReader(cacheOf(name, objects));
const problems = ({ checks }) =>
  checks.filter(({ result }) => result !== "passed").map(({ id, result }) => `${id} ${result}`);

function readiness(draft, target = objectsOf(...providers())) {
  return moveReadiness(
    readerOf("source", objectsOf(draft, ...providers(draft.placement.release))),
    "retail",
    readerOf("target", target),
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
  [
    "providers failed",
    ([core, openstack]) => (set(openstack.inventory, { version: "v0.9.0" }), objectsOf(core, openstack)),
  ],
  ["providers-running failed", ([core, openstack]) => (core.scaleToZero(), objectsOf(core, openstack))],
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
