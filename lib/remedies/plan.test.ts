import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, label, set } from "@/lib/demo/draft";
import { demoFleet } from "@/lib/demo/fleet";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { holdAtCleanupHook } from "@/lib/demo/incidents/control-plane";
import { blockDrain, holdDeletion } from "@/lib/demo/incidents/deletion";
import { leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnosisOf, trimAll } from "@/lib/testing/diagnose";
import { objections, planFor, planOn } from "@/lib/testing/plan";
import { REMEDIES } from ".";
import { planRemedy } from "./plan";

describe.each(RELEASES)("on %s", (release) => {
  const build = () => buildCluster({ release });

  test("on a healthy cluster, only the harmless remedies are allowed on any object, and every guard is reported", () => {
    const draft = build();
    for (const { id } of REMEDIES.filter(({ id }) => !["pause", "reconcile-now"].includes(id))) {
      const plans = [
        draft.cluster,
        draft.controlPlane,
        draft.deployment,
        draft.member().machine,
        draft.worker().server,
      ].map((object) => planFor(draft, id, object));
      expect(plans.filter(({ allowed }) => allowed)).toEqual([]);
      expect(new Set(plans.map(({ guards }) => guards.map((guard) => guard.id).join())).size).toBe(1);
    }
  });

  test("pause sets the field on a Cluster, and the annotation on anything else", () => {
    const draft = build();
    expect(planFor(draft, "pause", draft.cluster)).toMatchObject({
      allowed: true,
      steps: [{ after: { "spec.paused": true } }],
    });
    expect(planFor(draft, "pause", draft.deployment).steps[0].after).toEqual({
      "metadata.annotations.cluster.x-k8s.io/paused": "",
    });
  });

  test("each skip works only at its own stage, and not while paused", () => {
    const draft = build();
    const [draining, detaching] = draft.workers.map(({ machine }) => machine);
    blockDrain(draft, draft.worker(0), hours(1));
    holdDeletion(draft, draft.worker(1), "volumes", hours(1));
    const verdicts = (remedy) => [draining, detaching].map((machine) => objections(planFor(draft, remedy, machine)));
    expect(verdicts("skip-drain")).toEqual([[], ["at-stage"]]);
    expect(verdicts("skip-volume-wait")).toEqual([["at-stage"], []]);
    pauseCluster(draft, 0);
    expect(verdicts("skip-drain")[0]).toEqual(["not-paused"]);
  });

  test("replace-machine deletes a failed worker, but no member, and none that could not be made again", () => {
    const draft = build();
    loseServer(draft, draft.worker(), hours(1));
    loseServer(draft, draft.member(), hours(1));
    expect(planFor(draft, "replace-machine", draft.worker().machine)).toMatchObject({
      allowed: true,
      steps: [{ request: { method: "DELETE" } }],
    });
    expect(objections(planFor(draft, "replace-machine", draft.member().machine))).toContain("worker");
    draft.remove(draft.find("OpenStackMachineTemplate", "edge-1-workers"));
    expect(objections(planFor(draft, "replace-machine", draft.worker().machine))).toEqual(["templates", "successor"]);
  });

  test("roll-out uses the field of the object's API version, and warns of a topology", () => {
    const draft = build();
    label(draft.deployment, "topology.cluster.x-k8s.io/owned");
    const plan = planFor(draft, "roll-out", draft.deployment);
    expect([objections(plan), plan.warnings]).toEqual([[], [expect.stringContaining("topology")]]);
    expect(plan.steps[0].after).toEqual({
      [draft.either("spec.rolloutAfter", "spec.rollout.after")]: "2026-06-01T12:00:00Z",
    });
    const ck8s = buildCluster({ release, controlPlane: "CK8s" });
    expect(Object.keys(planFor(ck8s, "roll-out", ck8s.controlPlane).steps[0].after)).toEqual(["spec.rolloutAfter"]);
  });

  test.each([
    ["at-rest", (draft) => upgradeWorkers(draft, 0)],
    ["connected", (draft) => loseConnection(draft, hours(1))],
    ["control-plane-healthy", (draft) => breakNode(draft, draft.member(), 0)],
    [
      "certificates-valid",
      (draft) => set(draft.member().machine, { "status.certificatesExpiryDate": draft.ago(1000) }),
    ],
  ])("roll-out is refused by %s (%#)", (id, change) => {
    const draft = build();
    change(draft);
    expect(objections(planFor(draft, "roll-out", draft.deployment))).toContain(id);
  });
});

test("reconcile-now is refused where no controller would wake", () => {
  const draft = buildCluster();
  holdAtCleanupHook(draft, hours(1));
  expect(planFor(draft, "reconcile-now", draft.controlPlane).allowed).toBe(true);
  annotate(draft.controlPlane, "cluster.x-k8s.io/managed-by");
  expect(objections(planFor(draft, "reconcile-now", draft.controlPlane))).toEqual(["wakes"]);
});

test("a new resourceVersion leaves a plan's effect alone, and a new UID or value does not", () => {
  const draft = buildCluster();
  leaveStaleFailure(draft);
  const request = { managementCluster: "mgmt", remedy: "clear-failure", object: "Cluster/retail/edge-1" };
  const effect = () => planRemedy(diagnose(draft), request, { now: NOW }).effect;
  const effects = [effect()];
  for (const change of [
    { "metadata.resourceVersion": "2" },
    { "metadata.uid": "new" },
    { "status.deprecated.v1beta1.failureReason": "Other" },
  ]) {
    set(draft.cluster, change);
    effects.push(effect());
  }
  expect(effects.map((value) => effects.indexOf(value))).toEqual([0, 0, 2, 3]);
});

test.each([
  [["/a/one"], "kubectl patch clusters.v1beta2.cluster.x-k8s.io/edge-1 --kubeconfig=/a/one --context=admin "],
  [
    ["/a/one", "/b/two"],
    "KUBECONFIG=/a/one:/b/two kubectl patch clusters.v1beta2.cluster.x-k8s.io/edge-1 --context=admin ",
  ],
])("a command names the kubeconfig %j", (kubeconfig, start) => {
  const request = { managementCluster: "mgmt", remedy: "pause", object: "Cluster/retail/edge-1" };
  const { plan } = planRemedy(diagnose(buildCluster()), request, { now: NOW, kubeconfig, context: "admin" });
  expect([plan.steps[0].kubectl.slice(0, start.length), plan.kubectlCaveat]).toEqual([start, undefined]);
});

test.each([
  ["10.0.0.1:6443", 1],
  ["10.0.0.1:7443", 0],
])("read through %s, a cluster at 10.0.0.1:6443 gets %i warnings that it manages itself", (apiHost, warnings) => {
  const draft = buildCluster();
  set(draft.cluster, { "spec.controlPlaneEndpoint": { host: "10.0.0.1", port: 6443 } });
  const request = { managementCluster: "mgmt", remedy: "roll-out", object: "MachineDeployment/retail/edge-1-workers" };
  expect(planRemedy(diagnose(draft), request, { now: NOW, apiHost }).plan.warnings).toHaveLength(warnings);
});

test("reconcile-now needs no finding", () => {
  const draft = buildCluster();
  for (const object of [draft.cluster, draft.deployment, draft.worker().server])
    expect(planFor(draft, "reconcile-now", object).allowed).toBe(true);
});

test("every remedy that the demo's findings offer is allowed, or says when it will be", () => {
  const diagnosis = diagnosisOf(demoFleet(NOW).map(({ name, objects }) => cacheOf(name, trimAll(objects))));
  const offers = diagnosis.findings().flatMap(({ remedies }) => remedies);
  const refusals = offers.flatMap((offer) =>
    planRemedy(diagnosis, offer, { now: NOW }).plan.guards.filter(({ passed }) => !passed),
  );
  expect(offers.length).toBeGreaterThan(5);
  expect(refusals.filter(({ detail }) => !/ in \d+ (s|min|h)/.test(detail))).toEqual([]);
});

test("a shell reads every name in a kubectl command as one word", () => {
  const name = "a b'; echo $(id) `id` \"\\";
  const draft = buildCluster({ name, namespace: "$HOME" });
  const request = { managementCluster: "mgmt", remedy: "pause", object: `Cluster/$HOME/${name}` };
  const [{ kubectl }] = planRemedy(diagnose(draft), request, { now: NOW, context: "*" }).plan.steps;
  const words = execFileSync("sh", ["-c", `kubectl() { printf '%s\\n' "$@"; }; ${kubectl}`], {
    encoding: "utf8",
  }).split("\n");
  expect(words.slice(0, 4)).toEqual([
    "patch",
    `clusters.v1beta2.cluster.x-k8s.io/${name}`,
    "--context=*",
    "--namespace=$HOME",
  ]);
});

test.each([
  [{ remedy: "remove-finalizer" }, 400],
  [{ object: "edge-1" }, 400],
  [{ object: "Cluster/retail/absent" }, 404],
  [{ managementCluster: "absent" }, 404],
])("%j is no plan at all", (fields, status) => {
  const request = { managementCluster: "mgmt", remedy: "pause", object: "Cluster/retail/edge-1", ...fields };
  expect(() => planRemedy(diagnose(buildCluster()), request, { now: NOW })).toThrow(
    expect.objectContaining({ problem: expect.objectContaining({ status }) }),
  );
});

test.each([
  ["overdue", (draft) => blockDrain(draft, draft.worker(), minutes(2))],
  ["overdue", (draft) => set(draft.worker().machine, { "spec.deletion.nodeDrainTimeoutSeconds": 7200 })],
  ["connected", (draft) => loseConnection(draft, hours(2))],
])("skip-drain is refused by %s (%#)", (id, change) => {
  const draft = buildCluster();
  blockDrain(draft, draft.worker(), hours(1));
  change(draft);
  expect(objections(planFor(draft, "skip-drain", draft.worker().machine))).toEqual([id]);
});

test("reconcile-now is refused where the provider has given up on a server", () => {
  const draft = buildCluster({ release: "v1.10" });
  const { server } = addWorker(draft, "server", hours(1));
  set(server, { "status.instanceState": "ERROR" });
  loseServer(draft, draft.worker(), hours(1));
  for (const object of [server, draft.worker().infrastructure])
    expect(objections(planFor(draft, "reconcile-now", object))).toEqual(["wakes"]);
});

test("reconcile-now is refused where a watch filter leaves the object out", () => {
  const [draft, core] = [buildCluster(), buildProvider("cluster-api")];
  core.deployment.spec.template.spec.containers[0].args.push("--watch-filter=blue");
  expect(objections(planOn(diagnose(draft, core), "mgmt", "reconcile-now", draft.cluster))).toEqual(["wakes"]);
});
